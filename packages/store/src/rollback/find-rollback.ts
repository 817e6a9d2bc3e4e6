import { elapsedMs, type Head, type Rollback } from '@sexton/model';
import type { LogState } from '../sql/log-state.ts';
import type { SeenHead } from './seen-head.ts';
import { IMPORTED, type StoreIdentity } from './store-identity.ts';

/** A running process reads the head at least every 10 s. One that is further behind than this was not following the log. */
const MAX_UNSEEN_MS = 15_000;

/** Returns null if nothing suggests that the store has lost a commit. */
export function findRollback(
  state: LogState,
  actual: StoreIdentity,
  seenHeads: readonly SeenHead[],
): Rollback | null {
  if (state.position > 0 && state.origin !== null && state.origin !== actual.origin)
    return state.origin === IMPORTED ? 'imported' : 'copied';

  const current = seenHeads.filter(({ rolledBackAt }) => (rolledBackAt ?? '') >= (state.rolledBackAt ?? ''));
  const isLost = ({ position, hash }: Head): boolean =>
    position > state.position || (state.hashes[position] ?? hash) !== hash;
  if (current.some(isLost)) return 'records-lost';

  if (state.lastAt === null || state.timeline === null || state.timeline === actual.timeline) return null;
  const { lastAt } = state;
  const wasObserved = current.some(
    ({ timeline, at }) => timeline === state.timeline && elapsedMs(at, lastAt) <= MAX_UNSEEN_MS,
  );
  return wasObserved ? null : 'promoted';
}
