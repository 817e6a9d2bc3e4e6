import type { LogChunk, OnProgress, Rebuild } from '@sexton/engine';
import { BrokenLog } from '@sexton/log';
import { checkEnd, type Head } from '@sexton/model';
import { sql } from 'kysely';
import { requireEmpty } from '../require-empty.ts';
import { lockHead } from '../sql/read-head.ts';
import { selectLoadedBases } from '../sql/select-bases.ts';
import { noteImport } from '../sql/select-past.ts';
import { insertSnapshotParts } from '../sql/snapshot-parts.ts';
import { writeCommit } from '../sql/write-commit.ts';
import type { Database } from './database.ts';
import { packRecords } from './pack-records.ts';
import { rebuildProjections } from './rebuild-projections.ts';

/** Within the caller's transaction. It is the rebuild that checks the chain. */
export async function loadLog(
  db: Database,
  head: Head,
  chunks: AsyncIterable<LogChunk>,
  onProgress?: OnProgress,
): Promise<Rebuild> {
  requireEmpty(await lockHead(db));
  // The file can come through a slow pipe, and nothing waits for an empty store.
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
  let partCount = 0;
  for await (const { parts, records } of chunks) {
    await insertSnapshotParts(db, parts, partCount);
    await writeCommit(db, {
      ...(await packRecords(records, (uids) => selectLoadedBases(db, uids))),
      changes: [],
      cursors: [],
    });
    partCount += parts.length;
  }
  const chainBreak = checkEnd(await lockHead(db), head);
  if (chainBreak) throw new BrokenLog(chainBreak);
  await noteImport(db);
  return rebuildProjections(db, onProgress);
}
