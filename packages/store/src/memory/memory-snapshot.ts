import type { Cursor, RecordSource, Snapshot } from '@sexton/engine';
import { elapsedMs, type Head } from '@sexton/model';
import {
  type Filter,
  type MemoryTables,
  queryRows,
  type Row,
  TABLES,
  type TableName,
  tallyRows,
} from '@sexton/state';

/** Nothing is copied, so the snapshot is consistent only while the tables do not change. */
export function memorySnapshot(
  tables: MemoryTables,
  head: Head,
  log: RecordSource,
  cursors: Iterable<Cursor>,
): Snapshot {
  return {
    head,
    records: (query) => log.records(query),
    evaluate: async (read) => read(tables),
    select: async (table, query = {}) => queryRows(rowsOf(tables, table, query.where), query),
    scan: async ({ table, where }, after, limit) => {
      const query = { where: { ...where, uid: { above: after } }, orderBy: 'uid' } as const;
      return [...new Set(queryRows(rowsOf(tables, table), query).map(({ uid }) => uid))].slice(0, limit);
    },
    tally: async (table, by, where) =>
      tallyRows(queryRows(rowsOf(tables, table, where), { where }), by) as never,
    tallyOverTime: async ({ from, stepMs }, by, where) =>
      tallyRows(
        queryRows(rowsOf(tables, 'deletions'), { where }).map((row) => ({
          ...row,
          slice: Math.floor(elapsedMs(from, row.at) / stepMs),
        })),
        [...by, 'slice'],
      ) as never,
    async lastVersions(wanted) {
      const found = new Map<string, number>();
      for (const { uid: subject, upTo } of wanted)
        for (const { position } of await log.records({
          subject,
          upTo,
          type: 'observed',
          descending: true,
          limit: 1,
        }))
          found.set(subject, position);
      return found;
    },
    cursors: async () => [...cursors],
  };
}

/** All of a table, or of the one partition that a filter names. */
export function rowsOf<Name extends TableName>(
  tables: MemoryTables,
  table: Name,
  where: object = {},
): readonly Row<Name>[] {
  const key = (where as Record<string, Filter | undefined>)[TABLES[table].partition ?? ''];
  return typeof key === 'string' ? tables.rows(table, key) : [...tables.partitions(table).values()].flat();
}
