import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';

/** Whether any session holds this advisory lock. */
export async function checkLease(db: Database, [high, low]: readonly [number, number]): Promise<boolean> {
  const lock = await db
    .selectFrom('pg_locks')
    .innerJoin('pg_database', 'pg_database.oid', 'pg_locks.database')
    .select('granted')
    .where('datname', '=', sql<string>`current_database()`)
    .where((eb) => eb.and({ locktype: 'advisory', granted: true, classid: high, objid: low, objsubid: 2 }))
    .executeTakeFirst();
  return lock !== undefined;
}
