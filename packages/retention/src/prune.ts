import type { Clock, OnProgress, Store } from '@sexton/engine';
import { checkedLog, foldPage, lastPruning, PackedTables, toSnapshotParts } from '@sexton/log';
import { type Cut, elapsedMs, type Instant, type Person, Problem } from '@sexton/model';
import { BodilessTables, PROJECTION_VERSION, rowOf, WHOLE } from '@sexton/state';
import { chooseCut } from './choose-cut.ts';
import { forget } from './forget.ts';
import { recordsToKeep } from './keep.ts';

/** No cut passes a planner's last step. One that has been silent for this long is given up for lost. */
const PLANNER_LOST_MS = 3_600_000;

export interface Pruning {
  /** Null if there was nothing to prune. */
  readonly cut: Cut | null;
  readonly dropped: number;
  /** The records up to the cut that stay, as bodies and as evidence. */
  readonly kept: number;
  /** The objects that are no longer listed among the deletions. */
  readonly forgotten: number;
}

export const NO_PRUNING: Pruning = { cut: null, dropped: 0, kept: 0, forgotten: 0 };

/** Drops the records up to a time, behind a snapshot of all that they came to. Recording goes on meanwhile. */
export async function prune(
  store: Store,
  clock: Clock,
  before: Instant,
  by: Person | null,
  onProgress?: OnProgress,
): Promise<Pruning> {
  await store.append((log) => {
    const planner = rowOf(log.view, 'leaders', 'planner');
    if (planner?.active && elapsedMs(planner.heartbeatAt, log.now) > PLANNER_LOST_MS)
      log.add({ type: 'leader-lost', role: 'planner' });
  });
  const earlier = await lastPruning(store);
  const cut = await store.read((snapshot) => chooseCut(snapshot, before));
  if (!cut) return NO_PRUNING;

  const atCut = new PackedTables(new BodilessTables());
  for await (const page of checkedLog(store, cut, onProgress)) foldPage(atCut, page);
  const forgotten = await forget(store, cut.position, clock.now());
  const { parts, kept } = await toSnapshotParts(atCut, recordsToKeep(store, atCut, cut.position));
  const snapshot = { version: PROJECTION_VERSION, parts: parts.digests };

  const dropped = await store.truncate({ upTo: cut.position, kept, parts: parts.texts }, (log) => {
    if (rowOf(log.view, 'prunings', WHOLE)?.position !== earlier?.position)
      throw new Problem('unavailable', 'Another process has just pruned the log. Try again.');
    log.add({ type: 'pruned', by, cut, snapshot });
  });
  return { cut, dropped, kept: kept.length, forgotten };
}
