import { haveSameKey, type Overlay, type Row, TABLES, type TableName, type View } from '@sexton/state';

export interface RowChanges {
  readonly table: TableName;
  readonly written: Row<TableName>[];
  readonly removed: Row<TableName>[];
}

/** The rows by which an overlay differs from its base. `bodies` is a view, so it has none. */
export function rowChanges(overlay: Overlay, base: View): RowChanges[] {
  return [...overlay.changes]
    .filter(([table]) => table !== 'bodies')
    .map(([table, partitions]) => {
      const hasOneRowEach = TABLES[table].key.join() === TABLES[table].partition;
      const changes: RowChanges = { table, written: [], removed: [] };
      for (const [partition, after] of partitions) {
        // Each transition is new, and looking for it first would cost every commit a query.
        const before = table === 'transitions' ? [] : base.rows(table, partition);
        if (before.length === 0 || hasOneRowEach) {
          if (after.length === 0) changes.removed.push(...before);
          else if (after[0] !== before[0]) changes.written.push(...after);
          continue;
        }
        const replaced = new Set(before);
        const written = after.filter((row) => !replaced.delete(row));
        changes.written.push(...written);
        for (const row of replaced)
          if (!written.some((each) => haveSameKey(table, each, row))) changes.removed.push(row);
      }
      return changes;
    });
}
