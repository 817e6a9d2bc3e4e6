import type { LogSource, OnProgress, Rebuild } from '@sexton/engine';
import { checkedLog, foldPage, lastPruning } from '@sexton/log';
import { Overlay } from '@sexton/state';
import { createProjections, STORED_TABLES } from '../sql/create-projections.ts';
import { lockHead } from '../sql/read-head.ts';
import { digestTable, resetCheckpoint } from '../sql/reset-projections.ts';
import { selectRecords } from '../sql/select-records.ts';
import { selectSnapshotPart } from '../sql/snapshot-parts.ts';
import { writeCommit } from '../sql/write-commit.ts';
import type { Database } from './database.ts';
import { RowCache } from './row-cache.ts';
import { rowChanges } from './row-changes.ts';
import { WorkingSet } from './working-set.ts';

/** Runs in the caller's transaction. Appends wait for it; readers see the old tables until it ends. */
export async function rebuildProjections(db: Database, onProgress?: OnProgress): Promise<Rebuild> {
  const head = await lockHead(db);
  await createProjections(db);
  const before = new Map<string, string>();
  for (const table of STORED_TABLES) {
    before.set(table, await digestTable(db, table));
    // Not TRUNCATE, which would block readers and empty the table under their snapshots.
    await db.deleteFrom(table).execute();
  }

  const cache = new RowCache();
  // The cache tells its states apart by their checkpoints, so each page gets one of its own.
  const checkpointAt = (page: number) => ({ rebuildId: 'unfinished', position: page, hash: String(page) });
  let folded = 0;
  const source: LogSource = {
    head: async () => head,
    records: (query) => selectRecords(db, query),
    snapshotPart: (index) => selectSnapshotPart(db, index),
  };
  for await (const page of checkedLog(source, head, onProgress)) {
    const rows = new WorkingSet(cache.at(checkpointAt(folded), true));
    const { overlay, changes } = await rows.evaluate(db, () => {
      const overlay = new Overlay(rows);
      foldPage(overlay, page);
      return { overlay, changes: rowChanges(overlay, rows) };
    });
    await writeCommit(db, { records: [], fullBodies: [], changes, cursors: [] });
    folded += 1;
    cache.advance(overlay, rows, checkpointAt(folded));
  }
  await resetCheckpoint(db, head.position);

  const changed: Rebuild['changed'] = [];
  for (const table of STORED_TABLES)
    if (before.get(table) !== (await digestTable(db, table))) changed.push(table);
  return { ...head, changed, prunedUpTo: (await lastPruning(source))?.entry.cut.position ?? null };
}
