import { type Row, TABLES, type TableName, WHOLE, type Where } from '@sexton/core';
import type { Database } from '../postgres/database.ts';
import { selectRows } from './select-rows.ts';

/** The rows of each of these partitions, the empty ones included. */
export async function loadPartitions<Name extends TableName>(
  db: Database,
  table: Name,
  partitions: readonly string[],
): Promise<Map<string, Row<Name>[]>> {
  const column = TABLES[table].partition;
  const where = (column === null ? {} : { [column]: { in: partitions } }) as Where<Name>;
  const loaded = new Map(partitions.map((partition): [string, Row<Name>[]] => [partition, []]));
  for (const row of await selectRows(db, table, { where })) {
    loaded.get(column === null ? WHOLE : String(row[column as keyof Row<Name>]))?.push(row);
  }
  return loaded;
}
