import type {
  Clock,
  Cursor,
  Lease,
  LogChunk,
  Rebuild,
  RecordQuery,
  Snapshot,
  Store,
  Truncation,
} from '@sexton/engine';
import { checkedLog, foldPage, lastPruning } from '@sexton/log';
import {
  canonicalJson,
  EMPTY_HEAD,
  type Head,
  type StoredRecord,
  sameJson,
  sealRecords,
  type Writer,
} from '@sexton/model';
import { MemoryTables, Overlay, TABLE_NAMES, type TableName } from '@sexton/state';
import pLimit from 'p-limit';
import { AppendBatch, type Work } from '../append-batch.ts';
import { requireEmpty } from '../problems.ts';
import { memorySnapshot, rowsOf } from './memory-snapshot.ts';

/** The data that outlives a process. Stores that share one act as several processes on one database. */
export class MemoryDatabase {
  log: StoredRecord[] = [];
  parts: readonly string[] = [];
  readonly cursors = new Map<string, Cursor>();
  readonly leases = new Map<string, Lease>();
  readonly listeners = new Set<() => void>();
  readonly lock = pLimit(1);
  tables = new MemoryTables();
  head = EMPTY_HEAD;
}

/** A store with no I/O, for tests that control every step. */
export class MemoryStore implements Store {
  readonly id = 'memory';
  readonly writer: Writer;
  readonly #clock: Clock;
  readonly #db: MemoryDatabase;
  readonly #leases = new Set<Lease>();

  constructor(writer: Writer, clock: Clock, database = new MemoryDatabase()) {
    this.writer = writer;
    this.#clock = clock;
    this.#db = database;
  }

  append<T>(work: Work<T>): Promise<T> {
    return this.#db.lock(async () => this.#append(work));
  }

  read<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    return this.#db.lock(() => this.readCommitted(use));
  }

  readCommitted<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const db = this.#db;
    return use(memorySnapshot(db.tables, db.head, this, [...db.cursors.values()]));
  }

  async records(query: RecordQuery): Promise<StoredRecord[]> {
    const { after = 0, upTo = Number.POSITIVE_INFINITY, positions, subject, type, descending, limit } = query;
    const { log } = this.#db;
    const subjects = subject === undefined ? undefined : new Set<string | null>([subject].flat());
    // In a log that has lost no record, a position is an index.
    const found = (log[after]?.position === after + 1 ? log.slice(after) : log).filter(
      (record) =>
        record.position > after &&
        record.position <= upTo &&
        (positions?.includes(record.position) ?? true) &&
        (subjects?.has(record.subject) ?? true) &&
        (type === undefined || record.type === type),
    );
    const page = (descending ? found.reverse() : found).slice(0, limit);
    return query.withBodies ? page : page.map((record) => ({ ...record, body: null }));
  }

  async head(): Promise<Head> {
    return this.#db.head;
  }

  async snapshotPart(index: number): Promise<string | null> {
    return this.#db.parts[index] ?? null;
  }

  onAppend(listener: () => void): () => void {
    this.#db.listeners.add(listener);
    return () => this.#db.listeners.delete(listener);
  }

  async lease(name: string): Promise<Lease | null> {
    const { leases } = this.#db;
    if (leases.has(name)) return null;
    const lost = new AbortController();
    const lease: Lease = {
      lost: lost.signal,
      release: async () => {
        if (leases.get(name) === lease) leases.delete(name);
        this.#leases.delete(lease);
        lost.abort();
      },
    };
    leases.set(name, lease);
    this.#leases.add(lease);
    return lease;
  }

  async isLeased(name: string): Promise<boolean> {
    return this.#db.leases.has(name);
  }

  async writeFault(): Promise<string | null> {
    return null;
  }

  rebuild(): Promise<Rebuild> {
    const db = this.#db;
    return db.lock(async () => {
      const tables = new MemoryTables();
      for await (const page of checkedLog(this, db.head)) foldPage(tables, page);
      const contents = (of: MemoryTables, table: TableName): string[] =>
        rowsOf(of, table).map(canonicalJson).sort();
      const changed = TABLE_NAMES.filter(
        (table) => !sameJson(contents(tables, table), contents(db.tables, table)),
      );
      db.tables = tables;
      return { ...db.head, changed, prunedUpTo: (await lastPruning(this))?.entry.cut.position ?? null };
    });
  }

  truncate({ upTo, kept, parts }: Truncation, seal: Work): Promise<number> {
    const db = this.#db;
    return db.lock(async () => {
      this.#append(seal);
      const [before, stays] = [db.log.length, new Set(kept)];
      [db.log, db.parts] = [db.log.filter(({ position }) => position > upTo || stays.has(position)), parts];
      for (const position of [...db.tables.partitions('transitions').keys()])
        if (Number(position) <= upTo) db.tables.set('transitions', position, []);
      return before - db.log.length;
    });
  }

  load(head: Head, chunks: AsyncIterable<LogChunk>): Promise<Rebuild> {
    return this.#db.lock(async () => {
      requireEmpty(this.#db.head);
      const loaded = Object.assign(new MemoryDatabase(), { head });
      for await (const { parts, records } of chunks) {
        loaded.parts = [...loaded.parts, ...parts];
        loaded.log.push(...records);
      }
      const rebuild = await new MemoryStore(this.writer, this.#clock, loaded).rebuild();
      Object.assign(this.#db, { head, log: loaded.log, parts: loaded.parts, tables: loaded.tables });
      return rebuild;
    });
  }

  async close(): Promise<void> {
    for (const lease of this.#leases) await lease.release();
  }

  #append<T>(work: Work<T>): T {
    const db = this.#db;
    const batch = new AppendBatch(new Overlay(db.tables), db.head.position, this.writer, this.#clock.now());
    const result = work(batch);
    batch.view.applyTo(db.tables);
    for (const cursor of batch.cursors) db.cursors.set(`${cursor.kind}/${cursor.namespace}`, cursor);
    for (const record of sealRecords(db.head, batch.records)) {
      db.log.push(record);
      db.head = { position: record.position, hash: record.hash };
    }
    if (batch.records.length > 0) for (const listener of db.listeners) listener();
    return result;
  }
}
