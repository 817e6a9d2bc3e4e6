export { applyGuards } from './apply-guards.ts';
export { type Candidate, isWaived, previousVerdict } from './candidate.ts';
export { blindAmong, blindTo, pauseIn, scopeOfRule } from './checks.ts';
export { namespaceOfUnrecorded, scopesTakenEmpty } from './confirming-lists.ts';
export {
  describeKeepCause,
  describeObjection,
  describeOffset,
  toHold,
  toStepReason,
} from './describe-objection.ts';
export { steadySince, watcherBehind } from './gates/current-view.ts';
export {
  ATTEMPT_OPEN,
  backingOff,
  type ClosedGate,
  closedGate,
  doubtAbout,
  LISTS_STALE,
  opensWithRead,
  staleScope,
} from './gates/deletion-gate.ts';
export { listsFor } from './lists-for.ts';
export type { KeepCause, Objection, TeardownObjection } from './objection.ts';
export { propagationOf } from './propagation.ts';
export { measureBlastRadius } from './radius/blast-radius.ts';
export { containersOf } from './radius/containers.ts';
export { kindsSoughtFor, LiveInventory } from './radius/live-inventory.ts';
export { whyKept, whyKeptAmong } from './radius/must-stay.ts';
export { CLUSTER_OWNED, EVERYWHERE, type ListScope, RecordedInventory } from './radius/recorded-inventory.ts';
export { isContainer, isGroupWorthListing, RELATIONS, takenVia } from './radius/relations.ts';
