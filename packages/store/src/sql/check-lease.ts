import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';

export async function checkLease(db: Database, [high, low]: readonly [number, number]): Promise<boolean> {
  const { rows } = await sql`
    select from pg_locks
    where locktype = 'advisory' and granted and classid = ${high} and objid = ${low} and objsubid = 2
      and database = (select oid from pg_database where datname = current_database())`.execute(db);
  return rows.length > 0;
}
