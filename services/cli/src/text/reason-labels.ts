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
