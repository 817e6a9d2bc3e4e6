import type { Truncation } from '@sexton/engine';
import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { insertSnapshotParts } from './snapshot-parts.ts';

/** Each statement must end well within a service's time limit for a query. */
const POSITIONS_PER_STATEMENT = 20_000;

/** Within the caller's transaction, and without the log's lock. Returns how many it dropped. */
export async function dropRecords(db: Database, { upTo, kept, parts }: Truncation): Promise<number> {
  await sql`lock table snapshot_parts in exclusive mode`.execute(db);
  await sql`select set_config('sexton.prune_up_to', ${String(upTo)}, true)`.execute(db);
  await db.deleteFrom('snapshot_parts').execute();
  await insertSnapshotParts(db, parts);

  let [dropped, keptSoFar] = [0, 0];
  const ends = [0];
  for (let after = 0; after < upTo; ) {
    const last = await db
      .selectFrom('records')
      .select('position')
      .where('position', '>', after)
      .orderBy('position')
      .offset(POSITIONS_PER_STATEMENT)
      .limit(1)
      .executeTakeFirst();
    const end = Math.min(upTo, Number(last?.position ?? upTo));
    const firstKept = keptSoFar;
    while ((kept[keptSoFar] ?? Number.POSITIVE_INFINITY) <= end) keptSoFar += 1;
    const { numAffectedRows } = await sql`
      delete from records where position > ${after} and position <= ${end}
        and position not in (select unnest(${kept.slice(firstKept, keptSoFar)}::bigint[]))`.execute(db);
    await sql`delete from transitions where position > ${after} and position <= ${end}`.execute(db);
    [dropped, after] = [dropped + Number(numAffectedRows), end];
    ends.push(end);
  }
  for (const [index, end] of ends.slice(1).entries()) {
    await sql`
      delete from full_bodies as whole where position > ${ends[index]} and position <= ${end}
        and not exists (select from records where subject = whole.subject and base = whole.position)`.execute(
      db,
    );
  }
  return dropped;
}
