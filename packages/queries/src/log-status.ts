import { type Clock, type Snapshot, type StoreReader, termLeaseOf } from '@sexton/engine';
import {
  type Cut,
  elapsedMs,
  type Instant,
  type Kind,
  type LeaderRole,
  MAX_HEARTBEAT_AGE_MS,
} from '@sexton/model';
import { coveragesOf, type Row } from '@sexton/state';

export type Leader = Row<'leaders'> & {
  /** A `stalled` leader holds the lease, but has stopped appending. */
  readonly state: 'running' | 'stalled' | 'stopped';
};

/** How complete and current the log is at this moment. */
export interface LogStatus {
  /** For an exported file, that is when it was exported. */
  readonly now: Instant;
  readonly isExported: boolean;
  readonly cut: Cut | undefined;
  readonly cluster: Row<'cluster'> | undefined;
  readonly leaders: Partial<Record<LeaderRole, Leader>>;
  readonly coverage: readonly Row<'coverage'>[];
  /** The kinds in --ignore, except those that are watched anyway because a rule needs them. */
  readonly ignored: readonly Kind[];
}

type Use<T> = (snapshot: Snapshot, logStatus: LogStatus) => Promise<T>;

/** Like `readWithStatus`, but it holds no transaction. Use it for a query whose work grows with its result. */
export async function readCommittedWithStatus<T>(store: StoreReader, clock: Clock, use: Use<T>): Promise<T> {
  const logStatus = await readWithStatus(store, clock, async (_snapshot, logStatus) => logStatus);
  return store.readCommitted((snapshot) => use(snapshot, logStatus));
}

/** Reads one snapshot, along with what is known about how current it is. */
export async function readWithStatus<T>(store: StoreReader, clock: Clock, use: Use<T>): Promise<T> {
  const endedTerms = new Set<number>();
  for (const { term } of await store.read((snapshot) => snapshot.select('leaders'))) {
    if (!(await store.isLeased(termLeaseOf(term)))) endedTerms.add(term);
  }
  return store.read(async (snapshot) => {
    const now = store.exportedAt ?? clock.now();
    const leaders: LogStatus['leaders'] = {};
    for (const leader of await snapshot.select('leaders')) {
      const isLate = elapsedMs(leader.heartbeatAt, now) > MAX_HEARTBEAT_AGE_MS;
      const state =
        !leader.active || endedTerms.has(leader.term) ? 'stopped' : isLate ? 'stalled' : 'running';
      leaders[leader.role] = { ...leader, state };
    }
    const [cluster] = await snapshot.select('cluster');
    const kinds = (await snapshot.tally('coverage', ['kind'])).map(({ kind }) => kind).sort();
    const scopes = await snapshot.evaluate((view) => kinds.flatMap((kind) => coveragesOf(view, kind)));
    const coverage = scopes.filter(({ state }) => state !== 'unwatched');
    return use(snapshot, {
      now,
      isExported: store.exportedAt !== undefined,
      cut: (await snapshot.select('prunings'))[0]?.cut,
      cluster,
      leaders,
      coverage,
      ignored: cluster?.ignore.filter((kind) => !coverage.some((row) => row.kind === kind)) ?? [],
    });
  });
}
