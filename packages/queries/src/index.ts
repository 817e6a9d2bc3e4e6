export { requestAddressesOf } from './actors/find-request.ts';
export { extractDeletes } from './actors/to-request.ts';
export { type Caveats, caveatsOf, describeCut, listed, notesFrom, unseen } from './caveats.ts';
export {
  type ChangeItem,
  type Changes,
  type ChangesQuery,
  changes,
  changesQuery,
  listChanges,
} from './changes/changes.ts';
export type { FieldChange } from './changes/field-changes.ts';
export { type DeletionItem, deletionItem, toItem } from './deletion-item.ts';
export {
  type DeletionsPage,
  type DeletionsQuery,
  deletionsFilter,
  deletionsPage,
  deletionsQuery,
  listDeletions,
  type TransitionsQuery,
  transitionsQuery,
} from './deletions.ts';
export { readFamily } from './family/family.ts';
export { type Family, type Frame, family } from './family/report.ts';
export { type Gap, gap, gapsWithin } from './gaps.ts';
export {
  type GeneratedPage,
  type GeneratedQuery,
  generatedPage,
  generatedQuery,
  listGenerated,
  type WriteItem,
} from './generated.ts';
export {
  type History,
  type HistoryQuery,
  history,
  historyQuery,
  readHistory,
  type Version,
} from './history.ts';
export { readWithStatus } from './log-status.ts';
export { describeMechanism } from './mechanisms/find-mechanism.ts';
export { fromRef, type ObjectRef, objectRef, toRef } from './object-ref.ts';
export { PAGE_LIMIT, type PageQuery, parseChoices, searchPages } from './paging.ts';
export { oneObject, textParameter, whole } from './parameters.ts';
export { type PastCluster, pastCluster, pastClusterQuery, readPastCluster } from './past/cluster.ts';
export {
  listPastObjects,
  type PastObjects,
  pastObjects,
  pastObjectsQuery,
} from './past/objects.ts';
export { lastPositionBy, parseTime } from './positions.ts';
export { describeReferrers, type Referrers, readReferrers, referrers } from './referrers.ts';
export { restoredUids } from './restore/holders.ts';
export {
  type Restoration,
  type RestoreItem,
  type RestoreQuery,
  restoration,
  restoreQuery,
} from './restore/report.ts';
export { readRestoration } from './restore/restoration.ts';
export { readRuleManifests, ruleManifests } from './rule-manifests.ts';
export { type ScanItem, type ScanQuery, type ScanReport, scanQuery, scanReport } from './scan/report.ts';
export { scan, scanLog } from './scan/scan.ts';
export { suggestRules } from './scan/suggest.ts';
export { inventoryOfCluster } from './scan/take-inventory.ts';
export { type SearchPage, searchObjects, searchPage, searchQuery } from './search.ts';
export { type Status, type StatusProblem, status } from './status/report.ts';
export { readStatus } from './status/status.ts';
export type { Blocker } from './stuck/blocker.ts';
export type { ObjectSource, Present } from './stuck/source.ts';
export {
  explainStuck,
  listStuck,
  type StuckItem,
  type StuckQuery,
  stuck,
  stuckQuery,
} from './stuck/stuck.ts';
export { readTimeline, type Timeline, timeline, type VisibleScopes } from './timeline.ts';
export { followTransitions, listTransitions, transitionsPage } from './transitions.ts';
export { readTree, type Tree, type TreeNode, type TreeQuery, tree, treeQuery } from './tree.ts';
export { type Validation, validateRules, validation } from './validate.ts';
export { diffOf } from './version-diff.ts';
export type { Between } from './why/between.ts';
export { departureOf, isBefore } from './why/departure.ts';
export { findKind, livesOf } from './why/find-object.ts';
export { headlineOf } from './why/headline.ts';
export { type Cause, type EvidenceItem, type Life, type Why, type WhyQuery, why } from './why/report.ts';
export { explain } from './why/why.ts';
