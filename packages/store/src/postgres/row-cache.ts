import type { Head } from '@sexton/model';
import {
  INDEXES,
  type IndexName,
  type Overlay,
  placesOf,
  type Row,
  TABLE_NAMES,
  type TableName,
  type View,
} from '@sexton/state';
import { isIndex } from '../sql/load-partitions.ts';
import type { ForeignChanges } from './change-marks.ts';

export type Source = TableName | IndexName;
type Rows = readonly Row<TableName>[];

const INDEXED_TABLES = new Set<TableName>(Object.values(INDEXES).map(({ table }) => table));
const MAX_KEYS_PER_SOURCE = 10_000;
/** A body counts as one more key for each 512 characters, as its parsed form stays in memory with it. */
const BODY_LENGTH_PER_KEY = 512;
const MAX_COMMITS_BEHIND = 100;
/** Anything larger is not cached: a long body, a live list, or all the objects of a Namespace. */
const MAX = { bodyLength: 4096, rowsPerKey: 16 };

/** Identifies a state of the projections: the rebuild that made them, and the last record folded in. */
export interface Checkpoint extends Head {
  readonly rebuildId: string;
}

/** The cache as one transaction may use it. */
export interface CacheView {
  get(source: Source, key: string): Rows | undefined;
  offer(source: Source, key: string, rows: Rows): void;
  /** Whether to ask if the table is empty. The tables of unused features are, and knowing that saves a query for each key. */
  shouldCheckEmpty(table: TableName): boolean;
  setEmpty(table: TableName, isEmpty: boolean): void;
}

interface SourceCache {
  /** An entry without rows only records the position at which they last changed. */
  readonly entries: Map<string, { readonly rows: Rows | undefined; readonly since: number }>;
  /** Entries for changes up to this position may have been evicted. */
  readonly evictedUpTo: number;
  weight: number;
}

export function tableOf(source: Source): TableName {
  return isIndex(source) ? INDEXES[source].table : source;
}

/**
 * Rows that this process has read or written. Each is valid from the position at which it was cached
 * up to the cache's own, so a snapshot that is a few commits behind can still use those that have
 * not changed. After another process's append it drops what that changed. A rebuild empties it.
 */
export class RowCache {
  /** The latest checkpoints, newest first. Positions are not enough, as a failover can replace part of the log. */
  #recent: Checkpoint[] = [];
  #sources = new Map<Source, SourceCache>();
  /** A position at which each table was empty. Every later change has an entry, so a key with none has no rows. Null if that is not so. */
  #emptyAt = new Map<TableName, number | null>();
  /** How many commits this process has made since another one last did. */
  #ownCommits = 0;

  get latest(): Checkpoint | undefined {
    return this.#recent[0];
  }

  /** The latest checkpoint, if no other process has appended lately. */
  get uncontended(): Checkpoint | undefined {
    return this.#ownCommits >= 2 ? this.latest : undefined;
  }

  /** `isLatest` says that no later checkpoint is known. If the cache is at another, it then starts afresh from this one. */
  at(checkpoint: Checkpoint, isLatest: boolean): CacheView {
    if (isLatest && !isSame(this.latest, checkpoint)) {
      this.empty();
      this.#moveTo(checkpoint);
    }
    const { position } = checkpoint;
    let [checked, wasRecent] = [[] as Checkpoint[], false];
    const isRecent = (): boolean => {
      if (checked !== this.#recent)
        [checked, wasRecent] = [this.#recent, this.#recent.some((each) => isSame(each, checkpoint))];
      return wasRecent;
    };
    return {
      get: (source, key) => {
        if (!isRecent()) return undefined;
        const kept = this.#sources.get(source)?.entries.get(key);
        if (kept) return kept.since <= position ? kept.rows : undefined;
        return (this.#emptyAt.get(tableOf(source)) ?? Number.POSITIVE_INFINITY) <= position
          ? NO_ROWS
          : undefined;
      },
      offer: (source, key, rows) => {
        const cached = this.#sources.get(source);
        const changedAt = cached?.entries.get(key)?.since ?? cached?.evictedUpTo ?? 0;
        if (isRecent() && changedAt <= position) this.#keep(source, key, rows, position);
      },
      shouldCheckEmpty: (table) =>
        isSame(this.latest, checkpoint) && table !== 'bodies' && !this.#emptyAt.has(table),
      setEmpty: (table, isEmpty) => {
        if (isSame(this.latest, checkpoint)) this.#emptyAt.set(table, isEmpty ? position : null);
      },
    };
  }

  empty(): void {
    [this.#recent, this.#sources, this.#emptyAt, this.#ownCommits] = [[], new Map(), new Map(), 0];
  }

  /** Applies a commit that was made at the cache's latest checkpoint, on top of `base`. */
  advance(changes: Overlay, base: View, to: Checkpoint): void {
    this.#ownCommits += 1;
    if (isSame(this.latest, to)) return;
    this.#moveTo(to);
    changes.applyTo({
      set: (table, partition, rows) => {
        this.#keep(table, partition, rows as Rows, to.position);
        if (!INDEXED_TABLES.has(table)) return;
        for (const [index, key] of placesOf(table, [...base.rows(table, partition), ...rows]))
          this.#keep(index, key, undefined, to.position);
      },
    });
  }

  /** Drops what other processes have changed since the cache's latest checkpoint, and keeps the rest. */
  catchUp(to: Checkpoint, { marks, subjects }: ForeignChanges): void {
    const from = this.latest?.position ?? 0;
    this.#ownCommits = 0;
    this.#moveTo(to);
    for (const table of TABLE_NAMES.filter((each) => (marks[each] ?? 0) > from)) {
      if ((marks[`${table}/*`] ?? 0) > from) this.#evict(table);
      else for (const subject of subjects) this.#keep(table, subject, undefined, to.position);
    }
    for (const [index, { table }] of Object.entries(INDEXES))
      if ((marks[table] ?? 0) > from) this.#evict(index as IndexName);
  }

  #moveTo(checkpoint: Checkpoint): void {
    this.#recent = [checkpoint, ...this.#recent.slice(0, MAX_COMMITS_BEHIND)];
  }

  #evict(source: Source): SourceCache {
    const cached = { entries: new Map(), evictedUpTo: this.latest?.position ?? 0, weight: 0 };
    this.#sources.set(source, cached);
    this.#emptyAt.set(tableOf(source), null);
    return cached;
  }

  #keep(source: Source, key: string, rows: Rows | undefined, since: number): void {
    let cached = this.#sources.get(source);
    if (!cached) {
      cached = { entries: new Map(), evictedUpTo: 0, weight: 0 };
      this.#sources.set(source, cached);
    } else if (cached.weight >= MAX_KEYS_PER_SOURCE) cached = this.#evict(source);
    const kept = rows && isLarge(source, rows) ? undefined : rows;
    const [first] = kept ?? [];
    cached.weight +=
      Number(!cached.entries.has(key)) +
      (first && 'body' in first ? Math.floor(first.body.length / BODY_LENGTH_PER_KEY) : 0);
    cached.entries.set(key, { rows: kept, since });
  }
}

const NO_ROWS: Rows = [];

function isLarge(source: Source, rows: Rows): boolean {
  if (source !== tableOf(source)) return rows.length > MAX.rowsPerKey;
  return rows.some(
    (row) =>
      ('body' in row && row.body.length > MAX.bodyLength) ||
      ('members' in row && row.members.length > MAX.rowsPerKey),
  );
}

export function isSame(a: Checkpoint | undefined, b: Checkpoint): boolean {
  return a?.hash === b.hash && a.rebuildId === b.rebuildId;
}
