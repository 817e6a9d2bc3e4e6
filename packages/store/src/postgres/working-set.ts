import type { Row, TableName, Tables } from '@sexton/core';
import { loadPartitions } from '../sql/load-partitions.ts';
import type { Database } from './database.ts';

type Rows = readonly Row<TableName>[];

/** Each round follows one more reference, and the longest chain has about eight. */
const MAX_ROUNDS = 100;

/**
 * The part of the projections that is in memory. It lets a synchronous function read a database:
 * what the function asks for and does not get is loaded, a query for each table, and the function
 * runs again. Only a run that missed nothing counts.
 */
export class WorkingSet implements Tables {
  readonly #loaded = new Map<TableName, Map<string, Rows>>();
  #missed = new Map<TableName, Set<string>>();

  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    const rows = this.#loaded.get(table)?.get(partition) as readonly Row<Name>[] | undefined;
    if (!rows) this.#missed.set(table, (this.#missed.get(table) ?? new Set<string>()).add(partition));
    return rows ?? [];
  }

  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    this.#loaded.set(
      table,
      (this.#loaded.get(table) ?? new Map<string, Rows>()).set(partition, rows as Rows),
    );
  }

  async evaluate<T>(db: Database, run: () => T): Promise<T> {
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      const missed = new Map<TableName, Set<string>>();
      this.#missed = missed;
      try {
        const result = run();
        if (missed.size === 0) return result;
      } catch (error) {
        if (missed.size === 0) throw error;
      }
      for (const [table, partitions] of missed) {
        for (const [partition, rows] of await loadPartitions(db, table, [...partitions])) {
          this.set(table, partition, rows);
        }
      }
    }
    throw new Error('A function keeps asking for rows that it has not asked for before. Is it pure?');
  }

  /** Keeps memory bounded between transactions. Bodies go at once, as their size has no bound. */
  trim(maxPartitionsPerTable: number): void {
    for (const [table, partitions] of this.#loaded) {
      if (table === 'bodies' || partitions.size > maxPartitionsPerTable) partitions.clear();
    }
  }
}
