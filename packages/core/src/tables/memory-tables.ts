import { type Row, TABLE_NAMES, type TableName } from './tables.ts';
import type { Tables } from './view.ts';

const NO_ROWS: readonly never[] = [];

/** The projections in memory. Rows and their lists are never changed, only replaced. */
export class MemoryTables implements Tables {
  readonly #tables = Object.fromEntries(TABLE_NAMES.map((name) => [name, new Map()])) as {
    [Name in TableName]: Map<string, readonly Row<Name>[]>;
  };

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    return this.#tables[table].get(partition) ?? NO_ROWS;
  }

  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    if (rows.length === 0) this.#tables[table].delete(partition);
    else this.#tables[table].set(partition, rows);
  }

  /** The partitions that have rows. */
  partitions<Name extends TableName>(table: Name): ReadonlyMap<string, readonly Row<Name>[]> {
    return this.#tables[table];
  }
}
