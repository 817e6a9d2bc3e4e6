// The queries, which come before this package, read the labels too, so they are defined beside the states.
export { labelOf, STATE_LABELS } from '@sexton/state/state-labels';
