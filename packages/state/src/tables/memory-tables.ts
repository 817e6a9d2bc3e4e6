import { INDEXES, type IndexedRow, type IndexName, keyIn, placesOf } from './indexes.ts';
import { type Row, TABLE_NAMES, type TableName } from './tables.ts';
import type { Tables } from './view.ts';

const NO_ROWS: readonly never[] = [];

/** The projections in memory. Rows and their lists are never changed, only replaced. */
export class MemoryTables implements Tables {
  readonly #tables = Object.fromEntries(TABLE_NAMES.map((name) => [name, new Map()])) as {
    [Name in TableName]: Map<string, readonly Row<Name>[]>;
  };
  /** The partitions at each place of each index. */
  readonly #places = new Map<string, Set<string>>();

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    return this.#tables[table].get(partition) ?? NO_ROWS;
  }

  lookUp<Name extends IndexName>(index: Name, key: string): readonly IndexedRow<Name>[] {
    return [...(this.#places.get(`${index}/${key}`) ?? [])]
      .flatMap((partition) => this.rows(INDEXES[index].table, partition))
      .filter((row) => keyIn(index, row) === key) as IndexedRow<Name>[];
  }

  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    for (const [index, key] of placesOf(table, this.rows(table, partition))) {
      const place = this.#places.get(`${index}/${key}`);
      if (place?.delete(partition) && place.size === 0) this.#places.delete(`${index}/${key}`);
    }
    for (const [index, key] of placesOf(table, rows)) {
      const place = `${index}/${key}`;
      this.#places.set(place, (this.#places.get(place) ?? new Set<string>()).add(partition));
    }
    if (rows.length === 0) this.#tables[table].delete(partition);
    else this.#tables[table].set(partition, rows);
  }

  /** The partitions that have rows. */
  partitions<Name extends TableName>(table: Name): ReadonlyMap<string, readonly Row<Name>[]> {
    return this.#tables[table];
  }
}
