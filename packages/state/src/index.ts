export { budgetOf, committed } from './budget.ts';
export { earlierDeletionsOf } from './fights.ts';
export { isFinal, OPEN_STATES } from './fold/deletion-state.ts';
export { fold } from './fold/fold.ts';
export { approvableHold, awaitsApproval } from './fold/fold-approvals.ts';
export { isGap } from './fold/fold-gaps.ts';
export { downstreamsOf, isManaged, isUnseen, lineageOf } from './generated.ts';
export { stateLabelled } from './labels.ts';
export { isInSelectedNamespace } from './namespaces.ts';
export { canOwn, type Owner, ownersOf } from './owners.ts';
export { externalResourceOf, hasHadControllers, outputOf, reconciliationOf } from './reconciliations.ts';
export { redactStored } from './redact-stored.ts';
export { digestOfReferences, hiddenReferrerOf, isMeantBy, referrersOf, targetsOf } from './references.ts';
export { type ActiveRule, controllerOf, type GenerateRule, isActive, isGenerating } from './rules.ts';
export { attemptIn, deleteAttemptOn, openAttemptFor, slotOf, writeIn } from './slots.ts';
export { BodilessTables } from './tables/bodiless-tables.ts';
export { type WriteState, writeState } from './tables/generation-rows.ts';
export { INDEXES, type IndexedRow, type IndexName, placesOf } from './tables/indexes.ts';
export { MemoryTables } from './tables/memory-tables.ts';
export { Overlay } from './tables/overlay.ts';
export {
  type Column,
  type Filter,
  livingOf,
  type Query,
  type Scan,
  type Tally,
  type Where,
} from './tables/query.ts';
export { queryRows, tallyRows } from './tables/query-rows.ts';
export { type DeletionState, deletionState } from './tables/rows.ts';
export { PROJECTION_VERSION, type Row, TABLE_NAMES, TABLES, type TableName } from './tables/tables.ts';
export {
  bodyOf,
  coverageOf,
  coveragesOf,
  definitionOf,
  epochOf,
  haveSameKey,
  inThisEpoch,
  kindNamed,
  objectNamed,
  protectionOf,
  rowOf,
  rowsOfKind,
  ruleNamed,
  type Tables,
  uidAt,
  type View,
  verdictOn,
  WHOLE,
} from './tables/view.ts';
export { stepOf, stepsOf, teardownAt } from './teardowns.ts';
