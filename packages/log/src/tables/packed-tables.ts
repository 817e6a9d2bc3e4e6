import {
  type IndexedRow,
  type IndexName,
  MemoryTables,
  placesOf,
  type Row,
  rowOf,
  type TableName,
  type Tables,
} from '@sexton/state';
import { PackedMap } from './packed-map.ts';

/** A table is packed again once it has grown by this many partitions, and by this share. */
const GROWTH = { least: 500, share: 0.25 };

/**
 * The projections of a long log in memory. Most of their rows are about objects that have gone, and are seldom read
 * again, so those are kept compressed. They read the same as any other. `transitions` is left out, as neither the
 * fold, a decision nor a snapshot reads it.
 */
export class PackedTables implements Tables {
  readonly #plain: MemoryTables;
  readonly #packed = new Map<TableName, PackedMap<readonly Row<TableName>[]>>();
  /** The size at which each table is next packed. */
  readonly #limits = new Map<TableName, number>();

  constructor(plain = new MemoryTables()) {
    this.#plain = plain;
  }

  /** The uids that have a body, which only living objects do. */
  protected get bodies(): ReadonlyMap<string, unknown> {
    return this.#plain.partitions('bodies');
  }

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    const rows = this.#plain.rows(table, partition);
    return rows.length > 0
      ? rows
      : ((this.#packed.get(table)?.get(partition) as readonly Row<Name>[]) ?? rows);
  }

  lookUp<Name extends IndexName>(index: Name, key: string): readonly IndexedRow<Name>[] {
    return this.#plain.lookUp(index, key);
  }

  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    if (table === 'transitions') return;
    this.#packed.get(table)?.delete(partition);
    this.#plain.set(table, partition, rows);
    if (table !== 'bodies' && this.#plain.partitions(table).size >= (this.#limits.get(table) ?? GROWTH.least))
      this.#pack(table);
  }

  /** The partitions that have rows. Nothing may be set meanwhile. */
  *partitions<Name extends TableName>(table: Name): Generator<[string, readonly Row<Name>[]]> {
    yield* this.#plain.partitions(table);
    yield* (this.#packed.get(table) ?? []) as Iterable<[string, readonly Row<Name>[]]>;
  }

  #pack(table: TableName): void {
    const partitions = this.#plain.partitions(table);
    const packed = this.#packed.get(table) ?? new PackedMap();
    this.#packed.set(table, packed);
    // A row that is in an index must stay where `lookUp` finds it.
    const cold = [...partitions].filter(
      ([, rows]) => !rows.some((row) => this.#isOfLiving(row)) && placesOf(table, rows).length === 0,
    );
    for (const key of packed.addAll(cold)) this.#plain.set(table, key, []);
    this.#limits.set(table, partitions.size + Math.max(GROWTH.least, partitions.size * GROWTH.share));
  }

  #isOfLiving(row: Row<TableName>): boolean {
    return 'uid' in row && rowOf(this.#plain, 'objects', row.uid ?? '')?.goneAt === null;
  }
}
