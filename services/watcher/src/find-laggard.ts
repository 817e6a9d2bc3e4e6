import { elapsedMs, type Instant, type Kind, latest } from '@sexton/model';
import { coveragesOf, type Row, type View, WHOLE } from '@sexton/state';

/** A feed tries again at least twice in this time. One that still fails, while others work, fails by itself. */
const RECOVERY_MS = 30_000;

export interface Laggard {
  readonly kind: Kind;
  /** Empty if its view was never complete. */
  readonly currentAt: Instant;
}

/**
 * The kind that is furthest behind, of those that deletions wait for. These are the live ones, which decisions take as
 * complete, and those that have only just failed. After an outage some kinds come back later than others, and
 * one that is still blind may hold a dependent that appeared meanwhile.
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
