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
  pending: 'pending',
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

/** The reasons whose codes do not explain themselves. JSON and CSV keep the codes. */
const REASON_LABELS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    watched: 'seen as it happened',
    inferred: 'found missing later',
    'not-found': 'not there to delete',
    'gone-before-request': 'went before Sexton acted',
    'no-reply': 'no reply on record',
    'withdrawn-in-flight': 'called off too late',
    finalizers: 'waits for a finalizer',

    grace: 'in its grace period',
    confirming: 'being checked',
    listing: 'listing its dependents',
    'awaiting-outcome': 'request sent',

    keep: 'marked to keep',
    budget: 'rule over budget',
    recreated: 'keeps coming back',
    'controller-owned': 'has a controller',
    'takes-protected': 'has a protected dependent',
    'blast-radius-unknown': 'dependents unknown',
    'kind-blind': 'a kind is not visible',
    'never-used': 'never seen in use',
    'body-unreadable': 'log damaged',

    'trigger-alive': 'trigger exists',
    'trigger-unmatched': 'trigger no longer matches',
    'not-generated': 'no longer generated',
    'orphan-intended': 'its policy keeps it',
    'let-go': 'no longer managed',
    'out-of-view': 'not watched',
    'new-epoch': 'cluster was restored',
    revived: 'back after a cluster restore',
  }),
);

export function labelOfReason(reason: string): string {
  return REASON_LABELS.get(reason) ?? reason.replaceAll('-', ' ');
}
