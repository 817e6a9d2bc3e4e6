import {
  INDEXES,
  type IndexName,
  type Overlay,
  placesOf,
  type Row,
  type TableName,
  type View,
} from '@sexton/state';
import { isIndex } from '../sql/load-partitions.ts';

export type Source = TableName | IndexName;
type Rows = readonly Row<TableName>[];

/** A body counts for one more key with each 512 characters, as its parsed form lives as long as it does. */
const MAX_KEYS_PER_SOURCE = 10_000;
const BODY_LENGTH_PER_KEY = 512;
const MAX_COMMITS_BEHIND = 100;
/** A body can be large, and a live list or all of a Namespace far larger. */
const MAX = { bodyLength: 4096, rowsAtOnePlace: 16 };

/** The state of the projections: which build of them, and at which record. */
export interface Moment {
  readonly rebuildId: string;
  readonly position: number;
  readonly hash: string;
}

/** The cache as one transaction may use it. */
export interface CacheView {
  get(source: Source, key: string): Rows | undefined;
  offer(source: Source, key: string, rows: Rows): void;
  /** Whether it is worth finding out that a table has no rows at all, as many have in a store that does not use them. */
  wonders(table: TableName): boolean;
  learn(table: TableName, isEmpty: boolean): void;
}

interface Shelf {
  /** With no rows, an entry only says when they last changed. */
  readonly entries: Map<string, { readonly rows: Rows | undefined; readonly since: number }>;
  /** What changed up to here may have been thrown out. */
  floor: number;
  weight: number;
}

export function tableOf(source: Source): TableName {
  return isIndex(source) ? INDEXES[source].table : source;
}

/**
 * Rows that this process has read or written. Each is good from the position at which it was kept
 * up to the cache's own, so a snapshot that is a few commits behind can still use those that have
 * not changed. Another process's append, or a rebuild, empties it.
 */
export class RowCache {
  /** The present moment, and those that led to it. A position would not do: a failover can replace a stretch of the log. */
  #recent: Moment[] = [];
  #shelves = new Map<Source, Shelf>();
  /** Since which position each table has been empty; null for one that is not. */
  #emptySince = new Map<TableName, number | null>();

  /** The last moment that this process knows of, if no other has appended lately. */
  get undisturbed(): Moment | undefined {
    return this.#recent.length > 2 ? this.#recent[0] : undefined;
  }

  /** Only the holder of the log's lock knows that its moment is the latest. */
  at(moment: Moment, isLatest: boolean): CacheView {
    if (isLatest && !isSame(this.#recent[0], moment))
      [this.#recent, this.#shelves, this.#emptySince] = [[moment], new Map(), new Map()];
    const { position } = moment;
    let [checked, wasRecent] = [[] as Moment[], false];
    const isRecent = (): boolean => {
      if (checked !== this.#recent)
        [checked, wasRecent] = [this.#recent, this.#recent.some((each) => isSame(each, moment))];
      return wasRecent;
    };
    return {
      get: (source, key) => {
        if (!isRecent()) return undefined;
        const kept = this.#shelves.get(source)?.entries.get(key);
        if (kept) return kept.since <= position ? kept.rows : undefined;
        return (this.#emptySince.get(tableOf(source)) ?? Number.POSITIVE_INFINITY) <= position
          ? NO_ROWS
          : undefined;
      },
      offer: (source, key, rows) => {
        const shelf = this.#shelves.get(source);
        const changedAt = shelf?.entries.get(key)?.since ?? shelf?.floor ?? 0;
        if (isRecent() && changedAt <= position) this.#keep(source, key, rows, position);
      },
      wonders: (table) =>
        isSame(this.undisturbed, moment) && table !== 'bodies' && !this.#emptySince.has(table),
      learn: (table, isEmpty) => {
        if (isSame(this.#recent[0], moment)) this.#emptySince.set(table, isEmpty ? position : null);
      },
    };
  }

  /** Takes in a commit that was made at the cache's moment, on top of `base`. */
  advance(changes: Overlay, base: View, to: Moment): void {
    this.#recent = [to, ...this.#recent.slice(0, MAX_COMMITS_BEHIND)];
    changes.applyTo({
      set: (table, partition, rows) => {
        if (rows.length > 0) this.#emptySince.set(table, null);
        this.#keep(table, partition, rows as Rows, to.position);
        if (table === 'bodies') return;
        for (const [index, key] of placesOf(table, [...base.rows(table, partition), ...rows]))
          this.#keep(index, key, undefined, to.position);
      },
    });
  }

  #keep(source: Source, key: string, rows: Rows | undefined, since: number): void {
    const shelf = this.#shelves.get(source) ?? { entries: new Map(), floor: 0, weight: 0 };
    this.#shelves.set(source, shelf);
    if (shelf.weight >= MAX_KEYS_PER_SOURCE) {
      shelf.entries.clear();
      shelf.weight = 0;
      shelf.floor = this.#recent[0]?.position ?? since;
    }
    const kept = rows && isLarge(source, rows) ? undefined : rows;
    const [first] = kept ?? [];
    shelf.weight +=
      Number(!shelf.entries.has(key)) +
      (first && 'body' in first ? Math.floor(first.body.length / BODY_LENGTH_PER_KEY) : 0);
    shelf.entries.set(key, { rows: kept, since });
  }
}

const NO_ROWS: Rows = [];

function isLarge(source: Source, rows: Rows): boolean {
  if (source !== tableOf(source)) return rows.length > MAX.rowsAtOnePlace;
  return rows.some(
    (row) =>
      ('body' in row && row.body.length > MAX.bodyLength) ||
      ('members' in row && row.members.length > MAX.rowsAtOnePlace),
  );
}

function isSame(a: Moment | undefined, b: Moment): boolean {
  return a?.hash === b.hash && a.rebuildId === b.rebuildId;
}
