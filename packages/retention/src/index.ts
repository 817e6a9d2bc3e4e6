export { chooseCut } from './choose-cut.ts';
export { NO_PRUNING, type Pruning, prune } from './prune.ts';
export { retain } from './retain.ts';
