import {
  INDEXES,
  type IndexedRow,
  type IndexName,
  type Row,
  type TableName,
  type Tables,
} from '@sexton/core';
import { loadPartitions } from '../sql/load-partitions.ts';
import type { Database } from './database.ts';

type Source = TableName | IndexName;
type Rows = readonly Row<TableName>[];

/** Each round follows one more reference. The longest chain is a blast radius, at a few for each owner. */
const MAX_ROUNDS = 200;
/** The size of these has no bound, and an index is not kept up to date by `set`. */
const NEVER_KEPT: readonly Source[] = ['bodies', 'lists', ...(Object.keys(INDEXES) as IndexName[])];

/**
 * The part of the projections that is in memory. It lets a synchronous function read a database:
 * what the function asks for and does not get is loaded, a query for each table, and the function
 * runs again. Only a run that missed nothing counts.
 */
export class WorkingSet implements Tables {
  readonly #loaded = new Map<Source, Map<string, Rows>>();
  #missed = new Map<Source, Set<string>>();

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    return this.#get(table, partition) as readonly Row<Name>[];
  }

  lookUp<Name extends IndexName>(index: Name, key: string): readonly IndexedRow<Name>[] {
    return this.#get(index, key) as readonly IndexedRow<Name>[];
  }

  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    this.#put(table, partition, rows as Rows);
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
      for (const [source, keys] of missed) {
        for (const [key, rows] of await loadPartitions(db, source, [...keys])) this.#put(source, key, rows);
      }
    }
    throw new Error('A function keeps asking for rows that it has not asked for before. Is it pure?');
  }

  /** Keeps memory bounded between transactions. */
  trim(maxPartitionsPerTable: number): void {
    for (const [source, partitions] of this.#loaded) {
      if (NEVER_KEPT.includes(source) || partitions.size > maxPartitionsPerTable) partitions.clear();
    }
  }

  #get(source: Source, key: string): Rows {
    const rows = this.#loaded.get(source)?.get(key);
    if (!rows) this.#missed.set(source, (this.#missed.get(source) ?? new Set<string>()).add(key));
    return rows ?? [];
  }

  #put(source: Source, key: string, rows: Rows): void {
    this.#loaded.set(source, (this.#loaded.get(source) ?? new Map<string, Rows>()).set(key, rows));
  }
}
