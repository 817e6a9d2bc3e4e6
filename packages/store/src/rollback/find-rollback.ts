import { elapsedMs, type Instant, type Rollback } from '@sexton/model';
import { type Identity, IMPORTED } from './origin.ts';
import type { SeenHead } from './seen-head.ts';

/** A running process looks at the head at least every 10 s. One that has missed more was not following the log. */
const MAX_UNSEEN_MS = 15_000;

/** What a store says of its own past. */
export interface Past {
  readonly position: number;
  /** The time of its last record. */
  readonly lastAt: Instant | null;
  /** As noted by the last append. Null before the first. */
  readonly origin: string | null;
  readonly timeline: string | null;
  readonly rolledBackAt: Instant | null;
  /** By position, for the sightings. A record that was pruned has none. */
  readonly hashes: Readonly<Record<number, string>>;
}

/** Null if the store has all that was ever committed to it, as far as can be told. */
export function findRollback(past: Past, actual: Identity, sightings: readonly SeenHead[]): Rollback | null {
  if (past.position > 0 && past.origin !== null && past.origin !== actual.origin)
    return past.origin === IMPORTED ? 'imported' : 'copied';

  const current = sightings.filter(({ rolledBackAt }) => (rolledBackAt ?? '') >= (past.rolledBackAt ?? ''));
  if (
    current.some(({ position, hash }) => position > past.position || (past.hashes[position] ?? hash) !== hash)
  )
    return 'records-lost';

  if (past.lastAt === null || past.timeline === null || past.timeline === actual.timeline) return null;
  const { lastAt } = past;
  const isVouchedFor = current.some(
    ({ timeline, at }) => timeline === past.timeline && elapsedMs(at, lastAt) <= MAX_UNSEEN_MS,
  );
  return isVouchedFor ? null : 'promoted';
}
