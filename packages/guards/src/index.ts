export { applyGuards } from './apply-guards.ts';
export { type Candidate, isWaived, previousVerdict } from './candidate.ts';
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
  opensWithRead,
  staleScope,
} from './gates/deletion-gate.ts';
export type { KeepCause, Objection, TeardownObjection } from './objection.ts';
export { pauseIn } from './paused.ts';
export { propagationOf } from './propagation.ts';
export { containersOf } from './radius/containers.ts';
export { listsFor } from './radius/lists-for.ts';
export { kindsSoughtFor, LiveInventory } from './radius/live-inventory.ts';
export { whyKept, whyKeptAmong } from './radius/must-stay.ts';
export { CLUSTER_OWNED, EVERYWHERE, type ListScope, RecordedInventory } from './radius/recorded-inventory.ts';
export { isContainer, isGroupWorthListing, RELATIONS, takenVia } from './radius/relations.ts';
export { blindAmong, blindTo, scopeOfRule } from './stale-view.ts';
