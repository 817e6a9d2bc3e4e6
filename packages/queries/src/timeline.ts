import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { elapsedMs, instantOf, latest, type ObjectName, plus } from '@sexton/model';
import { z } from 'zod';
import { caveatsOf, unseen } from './caveats.ts';
import { type DeletionsFilter, readFilter } from './deletions.ts';
import { gap, gapsWithin, toGap } from './gaps.ts';
import { readWithStatus } from './log-status.ts';

const MAX_SLICES = 120;
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const STEPS_MS = [
  ...[10, 50, 200],
  ...[1, 2, 5, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 6, 12].map((count) => count * HOUR),
];

const text = z.string();

export const timeline = z.object({
  /** The requested period, limited to what the log covers. */
  from: text,
  to: text,
  stepMs: z.int(),
  /** Each object is counted once, under its current state, at the time it reached it. Empty slices are left out. */
  slices: z.array(z.object({ at: text, counts: z.record(text, z.int()) })),
  gaps: z.array(gap),
  unseen,
});
export type Timeline = z.infer<typeof timeline>;

/** Counts the deletions that `deletions` would list, over time. `visibleScopes` limits them to one caller's. */
export async function readTimeline(
  store: StoreReader,
  clock: Clock,
  query: DeletionsFilter,
  visibleScopes?: VisibleScopes,
): Promise<Timeline> {
  const { tallies, start, ...rest } = await readWithStatus(store, clock, async (snapshot, logStatus) => {
    const { where, kind, since, until } = await readFilter(snapshot, logStatus.now, query);
    const first = logStatus.cut ?? (await snapshot.records({ limit: 1 }))[0];
    const to = until && until < logStatus.now ? until : logStatus.now;
    const [from = to] = [latest(first?.at ?? to, since), to].sort();
    const stepMs = stepFor(elapsedMs(from, to));
    const start = instantOf(Math.floor(Date.parse(from) / stepMs) * stepMs);
    const by = visibleScopes ? (['state', 'kind', 'namespace'] as const) : (['state'] as const);
    const { watcher } = logStatus.leaders;
    const silence =
      watcher && watcher.state !== 'running' && watcher.heartbeatAt < to
        ? [toGap({ code: 'not-recording', kind: null, since: watcher.heartbeatAt, at: to })]
        : [];
    return {
      ...{ from, to, stepMs, start },
      tallies: await snapshot.tallyOverTime({ from: start, stepMs }, by, {
        ...where,
        uid: visibleScopes && { notIn: await visibleScopes.excludedUids(snapshot) },
        at: { atLeast: from, atMost: to },
      }),
      // A kind that is unwatched on purpose is shown as a gap only if the query asks for that kind.
      gaps: [...(await gapsWithin(snapshot, from, to)), ...silence].filter(
        (each) => each.kind === null || (kind === undefined ? each.code !== 'unwatched' : each.kind === kind),
      ),
      unseen: caveatsOf(logStatus, kind, since ?? ''),
    };
  });

  const slices = new Map<number, Record<string, number>>();
  for (const { slice, state, count } of visibleScopes ? tallies.filter(visibleScopes.includes) : tallies) {
    const counts = slices.get(slice);
    slices.set(slice, { ...counts, [state]: count + (counts?.[state] ?? 0) });
  }
  return {
    ...rest,
    slices: [...slices]
      .sort(([a], [b]) => a - b)
      .map(([slice, counts]) => ({ at: plus(start, slice * rest.stepMs), counts })),
  };
}

function stepFor(spanMs: number): number {
  return (
    STEPS_MS.find((stepMs) => spanMs / stepMs <= MAX_SLICES) ?? Math.ceil(spanMs / MAX_SLICES / DAY) * DAY
  );
}

/** The scopes that a caller may see. It needs no further access review, so it can be used within a snapshot. */
export interface VisibleScopes {
  includes(scope: Pick<ObjectName, 'kind' | 'namespace'>): boolean;
  /** The uids to leave out anyway, because they were in another Namespace of the same name. */
  excludedUids(snapshot: Snapshot): Promise<string[]>;
}
