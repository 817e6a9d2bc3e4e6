import { TABLE_NAMES, TABLES, type TableName } from '@sexton/state';
import { type CreateTableBuilder, type SqlBool, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { columnOf, quotedColumnOf } from '../postgres/row-codec.ts';
import { AUDIT_VIEWS } from './audit-views.ts';
import { columnsOf } from './projection-columns.ts';
import { PROJECTION_INDEXES } from './projection-indexes.ts';

/** Every projection is a table, except `bodies`, which is a view of the log. */
export const STORED_TABLES = TABLE_NAMES.filter((table) => table !== 'bodies');

export const VIEWS: Readonly<Record<string, string>> = {
  bodies: `
    select objects.uid, body_of(records) as body
    from objects join records on records.position = objects.position
    where objects.gone_at is null and records.body_length is not null`,
  ...AUDIT_VIEWS,
};

/** Creates whichever projections are missing. */
export async function createProjections(db: Database): Promise<void> {
  await db.schema
    .createTable('checkpoint')
    .ifNotExists()
    .addColumn('singleton', 'boolean', (column) => column.primaryKey().defaultTo(true).check(sql`singleton`))
    .addColumn('position', 'bigint', (column) => column.notNull())
    .addColumn('rebuild_id', 'uuid', (column) => column.notNull().defaultTo(sql`gen_random_uuid()`))
    .addColumn('version', 'integer', (column) => column.notNull())
    .addColumn('marks', 'jsonb', (column) => column.notNull().defaultTo('{}'))
    .execute();
  for (const table of STORED_TABLES) {
    await createTable(db, table);
    await createIndexes(db, table);
  }
  for (const [name, query] of Object.entries(VIEWS)) await createView(db, name, query);
}

async function createTable(db: Database, table: TableName): Promise<void> {
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(table).ifNotExists();
  for (const { name, type, nullable } of columnsOf(table))
    builder = builder.addColumn(name, sql.raw(type), (column) => (nullable ? column : column.notNull()));
  await builder.addPrimaryKeyConstraint(`${table}_pkey`, TABLES[table].key.map(columnOf)).execute();
}

async function createIndexes(db: Database, table: TableName): Promise<void> {
  for (const [name, { on, where = [], using }] of Object.entries(PROJECTION_INDEXES[table] ?? {})) {
    let builder = db.schema.createIndex(name).ifNotExists().on(table).columns(on.map(columnOf));
    for (const condition of where)
      builder = builder.where(sql.raw<SqlBool>(condition.replace(/^\w+/, quotedColumnOf)));
    await (using ? builder.using(using) : builder).execute();
  }
}

/** Not CREATE OR REPLACE, which would block the view's readers until a rebuild ends. */
async function createView(db: Database, name: string, query: string): Promise<void> {
  const { found } = await db.selectNoFrom(sql`to_regclass(${name})`.as('found')).executeTakeFirstOrThrow();
  if (found === null) await db.schema.createView(name).as(sql.raw(query)).execute();
}
