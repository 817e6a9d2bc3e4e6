import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';

/** Where a store physically is. The store records this, so a copy shows itself by no longer matching its record. */
export interface StoreIdentity {
  /** The database cluster, the database and the table, or an embedded store's files. A replica shares it. */
  readonly origin: string;
  /** Each promotion and each point-in-time recovery starts a new one. */
  readonly timeline: string;
}

/** What an import records in place of an origin. */
export const IMPORTED = 'imported';

/** SQL that identifies one run of one server, and the log's table in it. The identity cannot change unless this does. */
export const SERVER_RUN = `concat_ws('/', extract(epoch from pg_postmaster_start_time()), current_database(), log_head.tableoid, pg_is_in_recovery())`;

/** Call it in a transaction. Returns null on a standby, which has no timeline of its own yet. */
export async function readServerIdentity(db: Database): Promise<StoreIdentity | null> {
  const found = await db
    .selectFrom('pg_database')
    .select([
      sql<string>`concat(oid, '/', 'log_head'::regclass::oid)`.as('table'),
      sql<boolean>`pg_is_in_recovery()`.as('standby'),
    ])
    .where('datname', '=', sql<string>`current_database()`)
    .executeTakeFirst();
  if (!found || found.standby) return null;
  return {
    origin: `${await selectIfAllowed(db, sql`(pg_control_system()).system_identifier::text`)}/${found.table}`,
    // The control file would give the old timeline until the first checkpoint after a promotion.
    timeline: await selectIfAllowed(db, sql`left(pg_walfile_name(pg_current_wal_lsn()), 8)`),
  };
}

/** Any role may call these functions, unless a provider or an administrator has taken them away. */
async function selectIfAllowed(db: Database, value: RawBuilder<string>): Promise<string> {
  try {
    await sql`savepoint identity`.execute(db);
    return (await db.selectNoFrom(value.as('value')).executeTakeFirstOrThrow()).value;
  } catch {
    await sql`rollback to identity`.execute(db);
    return '';
  }
}

/**
 * The identity of an embedded store, once its engine has started. The engine rewrites its control file in place, so only
 * a copy creates a new one. The file's birth time is best, as inodes are soon reused. On a file system that keeps
 * no birth time, Node.js reports zero or the time of the last change, and the inode has to do.
 */
export function readFolderIdentity(dataDir: string): StoreIdentity {
  const { birthtimeNs, ctimeNs, ino } = statSync(join(dataDir, 'global', 'pg_control'), { bigint: true });
  return {
    origin: birthtimeNs > 0 && birthtimeNs !== ctimeNs ? `born ${birthtimeNs}` : `inode ${ino}`,
    timeline: '',
  };
}
