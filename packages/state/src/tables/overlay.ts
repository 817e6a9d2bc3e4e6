import { INDEXES, type IndexedRow, type IndexName, keyIn } from './indexes.ts';
import type { Row, TableName } from './tables.ts';
import type { Tables, View } from './view.ts';

type Rows = readonly Row<TableName>[];
type Partitions = Map<string, Rows>;

/** Uncommitted changes on top of a view. Dropping the overlay drops them all. */
export class Overlay implements Tables {
  readonly changes = new Map<TableName, Partitions>();
  readonly #base: View;
  #undo: [Partitions, string, Rows | undefined][] = [];

  constructor(base: View) {
    this.#base = base;
  }

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    const changed = this.changes.get(table)?.get(partition) as readonly Row<Name>[] | undefined;
    return changed ?? this.#base.rows(table, partition);
  }

  lookUp<Name extends IndexName>(index: Name, key: string): readonly IndexedRow<Name>[] {
    const changed = this.changes.get(INDEXES[index].table);
    const found = this.#base.lookUp(index, key).filter(({ uid }) => !changed?.has(uid));
    for (const rows of changed?.values() ?? []) {
      for (const row of rows) if (keyIn(index, row) === key) found.push(row as IndexedRow<Name>);
    }
    return found;
  }

  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    const partitions: Partitions = this.changes.get(table) ?? new Map();
    this.changes.set(table, partitions);
    this.#undo.push([partitions, partition, partitions.get(partition)]);
    partitions.set(partition, rows as Rows);
  }

  /** Returns a function that undoes what is set from now until the next savepoint. */
  savepoint(): () => void {
    this.#undo = [];
    return () => {
      for (const [partitions, partition, rows] of this.#undo.reverse()) {
        if (rows) partitions.set(partition, rows);
        else partitions.delete(partition);
      }
    };
  }

  applyTo(tables: Pick<Tables, 'set'>): void {
    for (const [table, partitions] of this.changes) {
      for (const [partition, rows] of partitions) tables.set(table, partition, rows);
    }
  }
}
