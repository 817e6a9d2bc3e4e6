import { PROJECTION_VERSION, type TableName } from '@sexton/state';
import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';

/** A fingerprint of a table's rows that does not depend on their order. */
export async function digestTable(db: Database, table: TableName): Promise<string> {
  const { digest } = await db
    .selectFrom(sql.table(table).as('each'))
    .select(sql<string>`count(*) || '/' || coalesce(sum(hashtextextended(each::text, 0)), 0)`.as('digest'))
    .executeTakeFirstOrThrow();
  return digest;
}

/** The new `rebuild_id` tells running processes that the rows they have cached are out of date. */
export async function resetCheckpoint(db: Database, position: number): Promise<void> {
  await db.deleteFrom('checkpoint').execute();
  await db.insertInto('checkpoint').values({ position, version: PROJECTION_VERSION }).execute();
}
