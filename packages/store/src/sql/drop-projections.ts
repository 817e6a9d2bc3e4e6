import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { STORED_TABLES, VIEWS } from './create-projections.ts';

/** Projections of earlier releases, which an upgrade must drop even when `TABLES` no longer has them. */
const FORMER_TABLES = ['write_attempts'];

/** GRANT statements that restore the rights of other roles, such as a dashboard's, on the projections. */
export async function selectGrants(db: Database): Promise<string[]> {
  const tables = [...STORED_TABLES, ...Object.keys(VIEWS), 'checkpoint'].map(
    (name) => sql<number>`to_regclass(${name})`,
  );
  const grantee = sql`case grantee when 0 then 'public' else grantee::regrole::text end`;
  const rows = await db
    .selectFrom(['pg_class', sql`aclexplode(relacl)`.as('privileges')])
    .select(sql<string>`format('grant %s on %I to %s', privilege_type, relname, ${grantee})`.as('statement'))
    .where('oid', 'in', tables)
    .execute();
  return rows.map(({ statement }) => statement);
}

/** Without CASCADE, so that this fails if it would drop a user's own view. */
export async function dropProjections(db: Database): Promise<void> {
  for (const view of Object.keys(VIEWS)) await db.schema.dropView(view).ifExists().execute();
  for (const table of [...STORED_TABLES, ...FORMER_TABLES, 'checkpoint'])
    await db.schema.dropTable(table).ifExists().execute();
}
