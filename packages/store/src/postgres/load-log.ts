import type { LogChunk, OnProgress, Rebuild } from '@sexton/engine';
import { BrokenLog } from '@sexton/log';
import { checkEnd, type Head } from '@sexton/model';
import { sql } from 'kysely';
import { requireEmpty } from '../problems.ts';
import { IMPORTED } from '../rollback/store-identity.ts';
import { recordIdentity } from '../sql/log-state.ts';
import { lockHead } from '../sql/read-head.ts';
import { selectLoadedBases } from '../sql/select-bases.ts';
import { insertSnapshotParts } from '../sql/snapshot-parts.ts';
import { writeCommit } from '../sql/write-commit.ts';
import type { Database } from './database.ts';
import { packRecords } from './pack-records.ts';
import { rebuildProjections } from './rebuild-projections.ts';

/** Runs in the caller's transaction. The rebuild at the end verifies the hash chain. */
export async function loadLog(
  db: Database,
  head: Head,
  chunks: AsyncIterable<LogChunk>,
  onProgress?: OnProgress,
): Promise<Rebuild> {
  requireEmpty(await lockHead(db));
  // The file can come through a slow pipe, and holding an empty store's lock delays nobody.
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
  let partCount = 0;
  for await (const { parts, records } of chunks) {
    await insertSnapshotParts(db, parts, partCount);
    const packed = await packRecords(records, (uids) => selectLoadedBases(db, uids));
    await writeCommit(db, { ...packed, changes: [], cursors: [] });
    partCount += parts.length;
  }
  const chainBreak = checkEnd(await lockHead(db), head);
  if (chainBreak) throw new BrokenLog(chainBreak);
  // This appends no record, so the log is still identical to the file's.
  await recordIdentity(db, { origin: IMPORTED, timeline: '' }, null);
  return rebuildProjections(db, onProgress);
}
