import type { IndexedRow, IndexName, Row, TableName, View } from '@sexton/state';
import { loadPartitions } from '../sql/load-partitions.ts';
import { isEmpty } from '../sql/select-rows.ts';
import type { Database } from './database.ts';
import { type CacheView, type Source, tableOf } from './row-cache.ts';

type Rows = readonly Row<TableName>[];

/** Each round follows one more reference. A blast radius needs the most: a few rounds for each level of owners. */
const MAX_ROUNDS = 200;

/**
 * The part of the projections that one transaction has in memory. It lets a synchronous function
 * read the database: the rows that it asked for and that were missing are loaded, with one query for each table,
 * and it runs again. The result is that of the first run in which nothing was missing.
 */
export class WorkingSet implements View {
  readonly #cache: CacheView | undefined;
  readonly #loaded = new Map<Source, Map<string, Rows>>();
  #missed = new Map<Source, Set<string>>();

  constructor(cache?: CacheView) {
    this.#cache = cache;
  }

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    return this.#get(table, partition) as readonly Row<Name>[];
  }

  lookUp<Name extends IndexName>(index: Name, key: string): readonly IndexedRow<Name>[] {
    return this.#get(index, key) as readonly IndexedRow<Name>[];
  }

  async evaluate<T>(db: Database, run: () => T): Promise<T> {
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      const missed = new Map<Source, Set<string>>();
      this.#missed = missed;
      try {
        const result = run();
        if (missed.size === 0) return result;
      } catch (error) {
        if (missed.size === 0) throw error;
      }
      for (const [source, keys] of missed) await this.#load(db, source, [...keys]);
    }
    throw new Error('A function keeps asking for rows that it has not asked for before. Is it pure?');
  }

  #get(source: Source, key: string): Rows {
    return (
      this.#loaded.get(source)?.get(key) ??
      this.#put(source, key, this.#cache?.get(source, key)) ??
      this.#miss(source, key)
    );
  }

  async #load(db: Database, source: Source, keys: readonly string[]): Promise<void> {
    for (const [key, rows] of await loadPartitions(db, source, keys)) {
      this.#put(source, key, rows);
      this.#cache?.offer(source, key, rows);
    }
    const table = tableOf(source);
    if (this.#cache?.shouldCheckEmpty(table)) this.#cache.setEmpty(table, await isEmpty(db, table));
  }

  #miss(source: Source, key: string): Rows {
    this.#missed.set(source, (this.#missed.get(source) ?? new Set<string>()).add(key));
    return [];
  }

  #put(source: Source, key: string, rows: Rows | undefined): Rows | undefined {
    if (rows) this.#loaded.set(source, (this.#loaded.get(source) ?? new Map<string, Rows>()).set(key, rows));
    return rows;
  }
}
