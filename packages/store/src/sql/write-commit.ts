import { type Cursor, TABLES } from '@sexton/core';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import type { FullBody, Packed, PackedRecord } from '../postgres/pack-records.ts';
import type { RowChanges } from '../postgres/row-changes.ts';
import { columnOf, toSqlRow } from '../postgres/row-codec.ts';
import { APPEND_CHANNEL } from '../postgres/session.ts';
import { escapeText, stringifyStored } from '../postgres/text-codec.ts';

export interface Commit extends Packed {
  readonly changes: readonly RowChanges[];
  readonly cursors: readonly Cursor[];
}

type Statement = RawBuilder<unknown>;

/** Writes records, projections, cursors and the new head in one statement, so in one round trip. */
export async function writeCommit(
  db: Database,
  { records, fullBodies, changes, cursors }: Commit,
): Promise<void> {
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
      insertRecords(records),
      ...(fullBodies.length > 0 ? [insertFullBodies(fullBodies)] : []),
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
function insertRecords(records: readonly PackedRecord[]): Statement {
  const json = stringifyStored(records, () =>
    records.map(({ body, ...envelope }) => ({ ...escapeText(envelope), body })),
  );
  return sql`
    insert into records select position, at, version, type, subject, build, process, data, body, base, "bodyLength", decode(hash, 'hex')
    from json_to_recordset(${json}) as new (
      position bigint, at timestamptz, version integer, type text, subject text, build text, process text,
      data json, body text, base bigint, "bodyLength" integer, hash text)`;
}

/** No JSON text holds this character as it is, so the bodies travel with nothing to escape. */
const BETWEEN_BODIES = '\x1e';

function insertFullBodies(bodies: readonly FullBody[]): Statement {
  return sql`
    insert into full_bodies select * from unnest(
      ${bodies.map(({ position }) => position)}::bigint[],
      ${bodies.map(({ subject }) => escapeText(subject))}::text[],
      string_to_array(${bodies.map(({ body }) => body).join(BETWEEN_BODIES)} collate "C", ${BETWEEN_BODIES}))`;
}

function rowsOf(table: string, rows: readonly object[]): Statement {
  const named = rows.map((row) => toSqlRow(row as Record<string, unknown>));
  return sql`json_populate_recordset(null::${sql.table(table)}, ${stringifyStored(named, () => escapeText(named))})`;
}

function columns(fields: readonly string[]): Statement {
  return sql.join(fields.map((field) => sql.id(columnOf(field))));
}
