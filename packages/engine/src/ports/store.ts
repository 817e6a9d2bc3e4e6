import type { Entry, Head, Instant, StoredRecord, StoredType, Writer } from '@sexton/model';
import type { Column, Query, Row, Scan, TableName, Tally, View, Where } from '@sexton/state';
import type { Continuity } from './continuity.ts';
import type { OnProgress } from './runtime.ts';

/** Where a watch resumes. Not part of the log: without it Sexton only has to list again. */
export interface Cursor {
  readonly kind: string;
  readonly namespace: string;
  /** A version means something only in the epoch that issued it. */
  readonly epoch: number;
  /** Null when the kind must be listed again. */
  readonly resourceVersion: string | null;
  /** When the view was last known to be current. */
  readonly at: Instant;
}

/** The end of the log, while its lock is held. */
export interface Appender {
  /** The projections at the head, with everything added so far folded in. */
  readonly view: View;
  readonly position: number;
  readonly now: Instant;
  /** Returns the new record's position. */
  add(entry: Entry, body?: string): number;
  setCursor(cursor: Cursor): void;
}

/** Time, cut into equal slices, which are numbered from 0. */
export interface Slicing {
  readonly from: Instant;
  readonly stepMs: number;
}

export interface RecordQuery {
  readonly after?: number;
  readonly upTo?: number;
  readonly positions?: readonly number[];
  /** One uid, or any of several. */
  readonly subject?: string | readonly string[];
  /** As it is stored. `storedTypesOf` gives the types under which older releases stored the same records. */
  readonly type?: StoredType;
  /** Bodies are most of the log's bulk, so they come back null unless asked for. */
  readonly withBodies?: boolean;
  readonly descending?: boolean;
  readonly limit: number;
}

export interface RecordSource {
  /** In order of position. A page with bodies may be cut short: only an empty one is the end. */
  records(query: RecordQuery): Promise<StoredRecord[]>;
}

/** All that is not a projection, and so all that replay, rebuild and export may read. */
export interface LogSource extends RecordSource {
  head(): Promise<Head>;
  /** One part of the snapshot behind which the log was last pruned. */
  snapshotPart(index: number): Promise<string | null>;
}

export interface VersionBound {
  readonly uid: string;
  readonly upTo: number;
}

/** The store as it was at one position. */
export interface Snapshot extends RecordSource {
  readonly head: Head;
  /** Runs a pure function, perhaps several times, and returns its last result. */
  evaluate<T>(read: (view: View) => T): Promise<T>;
  select<Name extends TableName>(table: Name, query?: Query<Name>): Promise<Row<Name>[]>;
  /** The next uids that a scan finds, in order and each once. */
  scan(scan: Scan, after: string, limit: number): Promise<string[]>;
  tally<Name extends TableName, Key extends Column<Name>>(
    table: Name,
    by: readonly Key[],
    where?: Where<Name>,
  ): Promise<Tally<Name, Key>[]>;
  /** A tally of deletions, for each slice of time. */
  tallyOverTime<Key extends Column<'deletions'>>(
    slicing: Slicing,
    by: readonly Key[],
    where: Where<'deletions'>,
  ): Promise<(Tally<'deletions', Key> & { readonly slice: number })[]>;
  /** For each object, the position of its last `observed` record up to some position. One that has none is left out. */
  lastVersions(wanted: readonly VersionBound[]): Promise<Map<string, number>>;
  cursors(): Promise<Cursor[]>;
}

export interface StoreReader extends LogSource {
  /** For an exported file, the moment at which it stands still. */
  readonly exportedAt?: Instant;
  /** For a store that outlives its process, and so can go back in time. */
  readonly continuity?: Continuity;
  /** Keep it short, and use only the snapshot inside: the embedded store serves one at a time. */
  read<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T>;
  /**
   * For a long read. It opens no transaction, so it holds up no append, and each of its queries sees
   * whatever has been committed by then. Its `head` is the one at its start.
   */
  readCommitted<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T>;
  /** Whether any living process holds a lease. */
  isLeased(name: string): Promise<boolean>;
  /** Why appends fail at present, as far as can be told without one; null if nothing is known. */
  writeFault(): Promise<string | null>;
}

/** Held until it is released or its process dies. It says who should work; terms say who may. */
export interface Lease {
  readonly lost: AbortSignal;
  release(): Promise<void>;
}

export interface Rebuild extends Head {
  /** The tables that were not what the log says. */
  readonly changed: TableName[];
  /** The cut whose snapshot it started from. */
  readonly prunedUpTo: number | null;
}

export interface Truncation {
  /** The records up to here are dropped, but for those that are kept. */
  readonly upTo: number;
  /** In ascending order. */
  readonly kept: readonly number[];
  /** They take the place of the last snapshot's. */
  readonly parts: readonly string[];
}

/** Some of another store's log, in order. */
export interface LogChunk {
  readonly parts: readonly string[];
  readonly records: readonly StoredRecord[];
}

export interface Store extends StoreReader {
  /** Tells this log from any other, such as one that shares its Redis. */
  readonly id: string;
  readonly writer: Writer;
  /**
   * Runs a pure function at the head, perhaps several times, and commits what its last run added
   * together with the projections. So whatever it checked still holds when its records land. If
   * it throws, it adds nothing. Appends that wait together commit together, in order.
   */
  append<T>(work: (log: Appender) => T): Promise<T>;
  /** Calls back soon after records land. A call can be lost, so poll as well. Returns the undo. */
  onAppend(listener: () => void): () => void;
  /** Null if someone holds it. */
  lease(name: string): Promise<Lease | null>;
  /** Throws the projections away and folds the log again. */
  rebuild(onProgress?: OnProgress): Promise<Rebuild>;
  /** Drops records, and appends what `seal` adds, all or nothing. Returns how many were dropped. */
  truncate(truncation: Truncation, seal: (log: Appender) => unknown): Promise<number>;
  /** Fills an empty store with a log that ends at this head, checking its chain. All or nothing. */
  load(head: Head, chunks: AsyncIterable<LogChunk>, onProgress?: OnProgress): Promise<Rebuild>;
  close(): Promise<void>;
}
