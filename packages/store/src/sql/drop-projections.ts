import { TABLE_NAMES } from '@sexton/state';
import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { STORED_TABLES } from './create-projections.ts';

/** The statements that give other roles, such as a dashboard's, the rights that they have on the projections. */
export async function selectGrants(db: Database): Promise<string[]> {
  const { rows } = await sql<{ statement: string }>`
    select format('grant %s on %I to %s', privilege_type, relname,
      case grantee when 0 then 'public' else grantee::regrole::text end) as statement
    from pg_class, aclexplode(relacl)
    where oid in (select to_regclass(name) from unnest(${[...TABLE_NAMES, 'checkpoint']}::text[]) as name)`.execute(
    db,
  );
  return rows.map(({ statement }) => statement);
}

/** Without CASCADE: a view that someone has built on them is theirs to drop. */
export async function dropProjections(db: Database): Promise<void> {
  await db.schema.dropView('bodies').ifExists().execute();
  for (const table of [...STORED_TABLES, 'checkpoint']) await db.schema.dropTable(table).ifExists().execute();
}
