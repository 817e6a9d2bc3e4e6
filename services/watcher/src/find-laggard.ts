import { elapsedMs, type Instant, type Kind, latest } from '@sexton/model';
import { coveragesOf, type Row, type View, WHOLE } from '@sexton/state';

/** A reflector retries at least twice in this time. If it still fails while others work, the fault is its own. */
const RECOVERY_MS = 30_000;

export interface Laggard {
  readonly kind: Kind;
  /** Empty if its view was never complete. */
  readonly currentAt: Instant;
}

/**
 * The kind that is furthest behind, among those that deletions wait for: the live ones, and those that failed only
 * recently. After an outage some kinds recover later than others, and a blind one may hide a new dependent.
 */
export function findLaggard(
  view: View,
  now: Instant,
  currentAtOf: (scope: Row<'coverage'>) => Instant | null,
): Laggard | undefined {
  const scopes = view.rows('kinds', WHOLE).flatMap(({ kind }) => coveragesOf(view, kind));
  const live = scopes.filter(({ state }) => state === 'live');
  const [reachableSince = now] = live.map(({ since }) => since).sort();
  const recovering = scopes.filter(
    ({ state, failure, since }) =>
      state === 'blind' &&
      failure !== 'forbidden' &&
      elapsedMs(latest(since, reachableSince), now) < RECOVERY_MS,
  );
  return [...live, ...recovering]
    .map((scope) => ({ kind: scope.kind, currentAt: currentAtOf(scope) ?? '' }))
    .sort((a, b) => (`${a.currentAt} ${a.kind}` < `${b.currentAt} ${b.kind}` ? -1 : 1))[0];
}
