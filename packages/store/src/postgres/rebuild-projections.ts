import { fold, type Rebuild, TABLE_NAMES } from '@sexton/core';
import { Overlay } from '../overlay.ts';
import { createProjections } from '../sql/create-projections.ts';
import { lockHead } from '../sql/read-head.ts';
import { clearTable, digestTable, resetCheckpoint } from '../sql/reset-projections.ts';
import { selectRecords } from '../sql/select-records.ts';
import { writeCommit } from '../sql/write-commit.ts';
import { verifiedLog } from '../verified-log.ts';
import type { Database } from './database.ts';
import { rowChanges } from './row-changes.ts';
import { WorkingSet } from './working-set.ts';

const STORED_TABLES = TABLE_NAMES.filter((table) => table !== 'bodies');
const MAX_CACHED_PARTITIONS = 50_000;

/** Within the caller's transaction. Appends wait for it; readers see the old tables until it ends. */
export async function rebuildProjections(db: Database): Promise<Rebuild> {
  const head = await lockHead(db);
  await createProjections(db);
  const before = new Map<string, string>();
  for (const table of STORED_TABLES) {
    before.set(table, await digestTable(db, table));
    await clearTable(db, table);
  }

  const rows = new WorkingSet();
  for await (const page of verifiedLog({ records: (query) => selectRecords(db, query) }, head)) {
    const { overlay, changes } = await rows.evaluate(db, () => {
      const overlay = new Overlay(rows);
      for (const record of page) fold(overlay, record);
      return { overlay, changes: rowChanges(overlay, rows) };
    });
    await writeCommit(db, { records: [], changes, cursors: [] });
    overlay.applyTo(rows);
    rows.trim(MAX_CACHED_PARTITIONS);
  }
  await resetCheckpoint(db, head.position);

  const changed: Rebuild['changed'] = [];
  for (const table of STORED_TABLES)
    if (before.get(table) !== (await digestTable(db, table))) changed.push(table);
  return { ...head, changed };
}
