import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from '../postgres/database.ts';
import { Statement } from '../postgres/statement.ts';

/** What a store physically is. The store notes it, and a copy takes the note along but is something else. */
export interface Identity {
  /** The database cluster, the database and the table, or an embedded store's files. A replica shares it. */
  readonly origin: string;
  /** Each promotion and each point-in-time recovery starts a new one. */
  readonly timeline: string;
}

/** What an import notes in place of an origin. */
export const IMPORTED = 'imported';

/** One run of one server, with one table in it. While this stays the same, so does the identity. */
export const SERVER_RUN = `concat_ws('/', extract(epoch from pg_postmaster_start_time()), current_database(), log_head.tableoid, pg_is_in_recovery())`;

/** Within a transaction. A standby has no timeline of its own yet, and gives null. */
export async function readServerIdentity(db: Database): Promise<Identity | null> {
  const [found] = await new Statement().run<{ table: string; standby: boolean }>(
    db,
    `select concat(oid, '/', 'log_head'::regclass::oid) as table, pg_is_in_recovery() as standby
    from pg_database where datname = current_database()`,
  );
  if (!found || found.standby) return null;
  return {
    origin: `${await ifAllowed(db, 'select system_identifier::text from pg_control_system()')}/${found.table}`,
    // The control file would give the old timeline until the first checkpoint after a promotion.
    timeline: await ifAllowed(db, 'select left(pg_walfile_name(pg_current_wal_lsn()), 8)'),
  };
}

/** Any role may call these functions, unless a provider or an administrator has taken them away. */
async function ifAllowed(db: Database, query: string): Promise<string> {
  try {
    const [row] = await new Statement().run(db, `savepoint identity; select (${query}) as value`);
    return String(row?.value);
  } catch {
    await new Statement().run(db, 'rollback to identity');
    return '';
  }
}

/**
 * Of a folder whose engine has started. The engine writes its control file in place, at every start and stop,
 * so only a copy makes it anew. An inode is soon used again, which a time of birth is not. But where
 * the file system keeps none, Node.js gives zero or the time of the last change.
 */
export function readFolderIdentity(dataDir: string): Identity {
  const { birthtimeNs, ctimeNs, ino } = statSync(join(dataDir, 'global', 'pg_control'), { bigint: true });
  return {
    origin: birthtimeNs > 0 && birthtimeNs !== ctimeNs ? `born ${birthtimeNs}` : `inode ${ino}`,
    timeline: '',
  };
}
