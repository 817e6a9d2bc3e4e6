import { type Clock, recordsOfType, type Snapshot, type StoreReader } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import {
  decodeRecord,
  isRecordOf,
  type KindInfo,
  kindInfo,
  type RecordOf,
  serverVersion,
  sortedBy,
} from '@sexton/model';
import { z } from 'zod';
import { notesFrom, unseen } from '../caveats.ts';
import { readCommittedWithStatus } from '../log-status.ts';
import { notRecordingAt, pastTimeOf } from './past-time.ts';

export const pastClusterQuery = z.object({
  at: z.string().min(1).max(2000).describe('A position, a time, or a duration before now'),
});
export type PastClusterQuery = z.infer<typeof pastClusterQuery>;

export const pastCluster = z.object({
  /** The last record up to the time. */
  position: z.int(),
  at: z.string(),
  /** Null if the log does not have it. */
  version: serverVersion.nullable(),
  /** The kinds that were served, each in its preferred version. */
  kinds: z.array(kindInfo),
  unseen,
});
export type PastCluster = z.infer<typeof pastCluster>;

/** What the API server was, and what it served, at some time. */
export function readPastCluster(
  store: StoreReader,
  clock: Clock,
  query: PastClusterQuery,
): Promise<PastCluster> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const { position, at } = await pastTimeOf(snapshot, query.at, logStatus);
    const [discovery] = await recordsOfType(snapshot, 'discovery', {
      upTo: position,
      descending: true,
      limit: 1,
    });
    const kinds = await kindsAt(snapshot, position, logStatus.cut !== undefined);
    const gap = await notRecordingAt(snapshot, at, logStatus);
    return { position, at, version: discovery?.entry.version ?? null, kinds, unseen: notesFrom({ gap }) };
  });
}

async function kindsAt(snapshot: Snapshot, position: number, isPruned: boolean): Promise<KindInfo[]> {
  const changes: RecordOf<'kind-discovered' | 'kind-removed'>[] = [];
  for (const type of ['kind-discovered', 'kind-removed'] as const)
    for await (const page of pagesOf(snapshot, { type }))
      changes.push(...page.map(decodeRecord).filter((record) => isRecordOf(record, type)));
  changes.sort((a, b) => a.position - b.position);
  const [before, after] = [
    new Map<string, (typeof changes)[number]>(),
    new Map<string, (typeof changes)[number]>(),
  ];
  for (const change of changes) if (change.position <= position) before.set(change.entry.kind, change);
  for (const change of changes.toReversed())
    if (change.position > position) after.set(change.entry.kind, change);

  const coverage = new Map((await snapshot.select('coverage')).map((row) => [row.kind, row]));
  const kinds = (await snapshot.select('kinds')).flatMap(({ served, ...info }): KindInfo[] => {
    const [last, next] = [before.get(info.kind)?.entry, after.get(info.kind)?.entry];
    if (last) return last.type === 'kind-discovered' ? [kindInfo.parse(last)] : [];
    // Its discovery has been pruned. It was served then unless what came next was its arrival.
    const wasWatched = (coverage.get(info.kind)?.viewPosition ?? Number.POSITIVE_INFINITY) <= position;
    return isPruned && (next ? next.type === 'kind-removed' || wasWatched : served) ? [info] : [];
  });
  return sortedBy(kinds, ({ kind }) => kind);
}
