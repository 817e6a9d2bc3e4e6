import { type Cursor, type StoredRecord, TABLES } from '@sexton/core';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import type { RowChanges } from '../postgres/row-changes.ts';
import { columnOf, toSqlRow } from '../postgres/row-codec.ts';
import { APPEND_CHANNEL } from '../postgres/session.ts';

export interface Commit {
  readonly records: readonly StoredRecord[];
  readonly changes: readonly RowChanges[];
  readonly cursors: readonly Cursor[];
}

type Statement = RawBuilder<unknown>;

/** Writes records, projections, cursors and the new head in one statement, so in one round trip. */
export async function writeCommit(db: Database, { records, changes, cursors }: Commit): Promise<void> {
  const head = records.at(-1);
  const lastCursors = [
    ...new Map(cursors.map((cursor) => [`${cursor.kind}/${cursor.namespace}`, cursor])).values(),
  ];
  const statements = [
    ...upsert('cursors', ['kind', 'namespace'], lastCursors),
    ...changes.flatMap(({ table, written, removed }) => [
      ...upsert(table, TABLES[table].key, written),
      ...remove(table, TABLES[table].key, removed),
    ]),
  ];
  if (head) {
    statements.push(
      sql`insert into records select * from ${rowsOf('records', records, toRecordRow)}`,
      sql`update log_head set position = ${head.position}, hash = ${head.hash}`,
      sql`update checkpoint set position = ${head.position}`,
    );
  }
  if (statements.length === 0) return;
  const steps = statements.map((statement, index) => sql`${sql.id(`step${index}`)} as (${statement})`);
  await sql`with ${sql.join(steps)} select ${head ? sql`pg_notify(${APPEND_CHANNEL}, '')` : sql`1`}`.execute(
    db,
  );
}

function upsert(table: string, key: readonly string[], rows: readonly object[]): Statement[] {
  const [sample] = rows;
  if (!sample) return [];
  const updates = Object.keys(sample)
    .filter((field) => !key.includes(field))
    .map((field) => sql`${sql.id(columnOf(field))} = excluded.${sql.id(columnOf(field))}`);
  return [
    sql`insert into ${sql.table(table)} select * from ${rowsOf(table, rows)}
      on conflict (${columns(key)}) do update set ${sql.join(updates)}`,
  ];
}

function remove(table: string, key: readonly string[], rows: readonly object[]): Statement[] {
  if (rows.length === 0) return [];
  return [
    sql`delete from ${sql.table(table)} where (${columns(key)}) in (select ${columns(key)} from ${rowsOf(table, rows)})`,
  ];
}

/** A body is JSON text, in which all that Postgres refuses is escaped already. It is stored byte for byte. */
function toRecordRow({ body, ...envelope }: StoredRecord): object {
  return { ...toSqlRow(envelope), body };
}

function rowsOf<R extends object>(
  table: string,
  rows: readonly R[],
  encode: (row: R) => object = toSqlRow,
): Statement {
  return sql`jsonb_populate_recordset(null::${sql.table(table)}, ${JSON.stringify(rows.map(encode))})`;
}

function columns(fields: readonly string[]): Statement {
  return sql.join(fields.map((field) => sql.id(columnOf(field))));
}
