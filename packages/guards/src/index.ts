export { applyGuards } from './apply-guards.ts';
export { type Candidate, isWaived, previousVerdict } from './candidate.ts';
export { describeOffset, isSkewed } from './clock-skew.ts';
export { steadySince, watcherBehind } from './gates/current-view.ts';
export {
  backingOff,
  type ClosedGate,
  closedGate,
  doubtAbout,
  opensWithRead,
  staleScope,
} from './gates/deletion-gate.ts';
export { pauseIn } from './paused.ts';
export { propagationOf } from './propagation.ts';
export { containersOf } from './radius/containers.ts';
export { CLUSTER_OWNED, EVERYWHERE, type ListScope } from './radius/inventory.ts';
export { listsFor } from './radius/lists-for.ts';
export { blindAmong, blindTo, scopeOfRule } from './stale-view.ts';
