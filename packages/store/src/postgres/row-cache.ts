import type { Overlay, Row, TableName } from '@sexton/core';

type Rows = readonly Row<TableName>[];

const MAX_PARTITIONS_PER_TABLE = 10_000;
const MAX_COMMITS_BEHIND = 100;
/** A body can be large, and a live list far larger. */
const MAX_BODY_LENGTH = 4096;

/** The state of the projections: which build of them, and at which record. */
export interface Moment {
  readonly generation: string;
  readonly position: number;
  readonly hash: string;
}

/** The cache as one transaction may use it. */
export interface CacheView {
  get(table: TableName, partition: string): Rows | undefined;
  offer(table: TableName, partition: string, rows: Rows): void;
}

/**
 * Rows that this process has read or written. Each is good from the position at which it was kept
 * up to the cache's own, so a snapshot that is a few commits behind can still use those that have
 * not changed. Another process's append, or a rebuild, empties it.
 */
export class RowCache {
  /** The present moment, and those that led to it. A position would not do: a failover can replace a stretch of the log. */
  #recent: string[] = [];
  readonly #tables = new Map<TableName, Map<string, { readonly rows: Rows; readonly since: number }>>();

  /** Only the holder of the log's lock knows that its moment is the latest. */
  at(moment: Moment, isLatest: boolean): CacheView {
    const key = keyOf(moment);
    const isCurrent = (): boolean => this.#recent[0] === key;
    if (isLatest && !isCurrent()) {
      this.#recent = [key];
      this.#tables.clear();
    }
    return {
      get: (table, partition) => {
        const kept = this.#tables.get(table)?.get(partition);
        return kept && kept.since <= moment.position && this.#recent.includes(key) ? kept.rows : undefined;
      },
      offer: (table, partition, rows) => {
        if (isCurrent()) this.#keep(table, partition, rows, moment.position);
      },
    };
  }

  /** Takes in a commit that was made at the cache's moment. */
  advance(changes: Overlay, to: Moment): void {
    if (this.#recent[0] !== keyOf(to))
      this.#recent = [keyOf(to), ...this.#recent.slice(0, MAX_COMMITS_BEHIND)];
    changes.applyTo({
      set: (table, partition, rows) => this.#keep(table, partition, rows as Rows, to.position),
    });
  }

  #keep(table: TableName, partition: string, rows: Rows, since: number): void {
    const partitions = this.#tables.get(table) ?? new Map();
    this.#tables.set(table, partitions);
    if (partitions.size >= MAX_PARTITIONS_PER_TABLE) partitions.clear();
    const isLarge =
      table === 'lists' || rows.some((row) => 'body' in row && row.body.length > MAX_BODY_LENGTH);
    if (isLarge) partitions.delete(partition);
    else partitions.set(partition, { rows, since });
  }
}

function keyOf({ generation, hash }: Moment): string {
  return `${hash}/${generation}`;
}
