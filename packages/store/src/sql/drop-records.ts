import type { Truncation } from '@sexton/engine';
import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import type { Schema } from '../postgres/schema.ts';
import { insertSnapshotParts } from './snapshot-parts.ts';

/** Each statement must end well within a service's time limit for a query. */
const POSITIONS_PER_STATEMENT = 20_000;

/** Runs in the caller's transaction, without the log's lock. Returns how many records it dropped. */
export async function dropRecords(db: Database, { upTo, kept, parts }: Truncation): Promise<number> {
  await sql`lock table snapshot_parts in exclusive mode`.execute(db);
  await db.selectNoFrom(sql`set_config('sexton.prune_up_to', ${String(upTo)}, true)`.as('setting')).execute();
  await db.deleteFrom('snapshot_parts').execute();
  await insertSnapshotParts(db, parts);

  let [dropped, keptSoFar] = [0, 0];
  const ranges: Expression<SqlBool>[] = [];
  for (let after = 0; after < upTo; ) {
    const last = await db
      .selectFrom('records')
      .select('position')
      .where('position', '>', after)
      .orderBy('position')
      .offset(POSITIONS_PER_STATEMENT)
      .limit(1)
      .executeTakeFirst();
    const end = Math.min(upTo, last?.position ?? upTo);
    const firstKept = keptSoFar;
    while ((kept[keptSoFar] ?? Number.POSITIVE_INFINITY) <= end) keptSoFar += 1;
    const keptInRange = kept.slice(firstKept, keptSoFar);
    const inRange = expressionBuilder<Schema, 'records'>().between('position', after + 1, end);
    const { numDeletedRows } = await db
      .deleteFrom('records')
      .where(inRange)
      .where('position', 'not in', sql<number>`(select unnest(${keptInRange}::bigint[]))`)
      .executeTakeFirstOrThrow();
    await db.deleteFrom('transitions').where(inRange).execute();
    ranges.push(inRange);
    dropped += Number(numDeletedRows);
    after = end;
  }
  // A full body can go only once all the records that are based on it have gone.
  const dependents = expressionBuilder<Schema, 'full_bodies'>()
    .selectFrom('records')
    .select('records.position')
    .whereRef('records.subject', '=', 'full_bodies.subject')
    .whereRef('records.base', '=', 'full_bodies.position');
  for (const inRange of ranges)
    await db
      .deleteFrom('full_bodies')
      .where(inRange)
      .where(({ not, exists }) => not(exists(dependents)))
      .execute();
  return dropped;
}
