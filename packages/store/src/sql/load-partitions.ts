import { INDEXES, type IndexName, type Row, TABLES, type TableName, WHOLE } from '@sexton/state';
import type { Database } from '../postgres/database.ts';
import { decodeRow, quotedColumnOf } from '../postgres/row-codec.ts';
import { Statement } from '../postgres/statement.ts';
import { escapeText } from '../postgres/text-codec.ts';
import { selectBodies } from './select-records.ts';

/** The rows for each of these partitions of a table, or keys of an index. A key with no rows gets an empty list. */
export async function loadPartitions(
  db: Database,
  source: TableName | IndexName,
  keys: readonly string[],
): Promise<Map<string, Row<TableName>[]>> {
  const { table, by, until } = isIndex(source)
    ? INDEXES[source]
    : { table: source, by: TABLES[source].partition, until: null };
  const loaded = new Map(keys.map((key): [string, Row<TableName>[]] => [key, []]));
  const rows =
    table === 'bodies' ? await selectBodies(db, keys) : await selectByKey(db, table, by, until, keys);
  for (const row of rows) loaded.get(by === null ? WHOLE : String(Reflect.get(row, by)))?.push(row);
  return loaded;
}

// Raw SQL, as this is a hot path: it runs whenever a read or an append misses the cache.
async function selectByKey(
  db: Database,
  table: TableName,
  by: string | null,
  until: string | null,
  keys: readonly string[],
): Promise<Row<TableName>[]> {
  const statement = new Statement();
  const hasKey = by ? `${quotedColumnOf(by)} = any(${statement.bind(escapeText(keys))})` : 'true';
  const isOpen = until ? `and ${quotedColumnOf(until)} is null` : '';
  const rows = await statement.run(db, `select * from "${table}" where ${hasKey} ${isOpen}`);
  return rows.map((row) => decodeRow(table, row));
}

export function isIndex(source: string): source is IndexName {
  return Object.hasOwn(INDEXES, source);
}
