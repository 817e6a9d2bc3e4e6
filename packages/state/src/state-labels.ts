import type { DeletionState } from './tables/rows.ts';

/**
 * What people are shown for each state of a deletion. JSON has the keys, and filters take both. The console bundles this
 * file, so it imports only types. The order is that in which a chart stacks them.
 */
export const STATE_LABELS = {
  observed: 'deleted by others',
  deleted: 'deleted by Sexton',
  'already-absent': 'already gone',
  'presumed-deleted': 'presumed deleted',
  'dry-run': 'would be deleted',
  withdrawn: 'no longer due',
  pending: 'to be deleted',
  terminating: 'terminating',
  held: 'held',
  failing: 'failing',
} as const satisfies Record<DeletionState, string>;

/** A state that is not a deletion's, such as `alive`, is its own label. */
export function labelOf(state: string): string {
  return Object.hasOwn(STATE_LABELS, state) ? STATE_LABELS[state as DeletionState] : state;
}

/** The state that has this label, in any case. Other text comes back as it is. */
export function stateLabelled(text: string): string {
  const wanted = text.trim().toLowerCase();
  return Object.entries(STATE_LABELS).find(([, label]) => label.toLowerCase() === wanted)?.[0] ?? text;
}
