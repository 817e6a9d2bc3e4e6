import { INDEXES, type IndexName, type Row, TABLES, type TableName, WHOLE } from '@sexton/state';
import type { Database } from '../postgres/database.ts';
import { selectBodies } from './select-records.ts';
import { selectRows } from './select-rows.ts';

/** The rows under each of these partitions of a table, or keys of an index, the empty ones included. */
export async function loadPartitions(
  db: Database,
  source: TableName | IndexName,
  keys: readonly string[],
): Promise<Map<string, Row<TableName>[]>> {
  const { table, by, until } = isIndex(source)
    ? INDEXES[source]
    : { table: source, by: TABLES[source].partition, until: null };
  const where = { ...(by && { [by]: { in: keys } }), ...(until && { [until]: null }) };
  const loaded = new Map(keys.map((key): [string, Row<TableName>[]] => [key, []]));
  for (const row of table === 'bodies'
    ? await selectBodies(db, keys)
    : await selectRows<TableName>(db, table, { where })) {
    loaded.get(by === null ? WHOLE : String(row[by as keyof typeof row]))?.push(row);
  }
  return loaded;
}

function isIndex(source: string): source is IndexName {
  return Object.hasOwn(INDEXES, source);
}
