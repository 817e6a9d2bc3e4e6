import { setTimeout as sleep } from 'node:timers/promises';
import {
  Batcher,
  type Clock,
  type Continuity,
  type Lease,
  type LogChunk,
  type OnProgress,
  type Rebuild,
  type RecordQuery,
  type Snapshot,
  type Store,
  type Truncation,
} from '@sexton/engine';
import { type Head, type Instant, messageOf, type StoredRecord, type Writer } from '@sexton/model';
import type { Work } from '../append-batch.ts';
import { continuityOf } from '../rollback/continuity.ts';
import { RollbackDetector } from '../rollback/rollback-detector.ts';
import type { StoreIdentity } from '../rollback/store-identity.ts';
import { checkLease } from '../sql/check-lease.ts';
import { checkReadOnly } from '../sql/check-read-only.ts';
import { dropRecords } from '../sql/drop-records.ts';
import { readHead, SELECT_CHECKPOINT, toCheckpoint } from '../sql/read-head.ts';
import { selectCursors } from '../sql/select-cursors.ts';
import { selectLastVersions } from '../sql/select-last-versions.ts';
import { selectRecords } from '../sql/select-records.ts';
import { scanUids, selectRows, tallyDeletionsOverTime, tallyRows } from '../sql/select-rows.ts';
import { selectSnapshotPart } from '../sql/snapshot-parts.ts';
import { Committer } from './committer.ts';
import type { Connection } from './connection.ts';
import type { Database } from './database.ts';
import { loadLog } from './load-log.ts';
import { rebuildProjections } from './rebuild-projections.ts';
import { lockKeyOf, Session } from './session.ts';
import { inTransaction } from './statement.ts';
import { WorkingSet } from './working-set.ts';

const MAX_APPENDS_PER_COMMIT = 1000;
/** A commit costs much the same for one append as for dozens. So while many callers append, the next one waits for more. */
const GROUP_COMMIT = { afterAppends: 16, waitMs: 50 };

export interface PostgresStoreParts {
  readonly id: string;
  readonly db: Database;
  readonly connection: Connection;
  /** True if another process holds the embedded store, and this one connects to its socket. */
  readonly isClient?: boolean;
  /** The identity of the store's files, if it is embedded. */
  readonly folder?: StoreIdentity;
  readonly writer: Writer;
  readonly clock: Clock;
  afterClose?(): Promise<void>;
}

/** The store on anything that speaks PostgreSQL: a server, or the embedded engine. */
export class PostgresStore implements Store {
  readonly id: string;
  readonly writer: Writer;
  readonly continuity: Continuity;
  readonly #detector: RollbackDetector;
  readonly #parts: PostgresStoreParts;
  readonly #db: Database;
  readonly #session: Session;
  readonly #listeners = new Set<() => void>();
  readonly #commits = new Batcher<Work, unknown>(
    MAX_APPENDS_PER_COMMIT,
    (works) =>
      this.#commit(works).catch((error: unknown) => {
        this.#lastFault = { message: messageOf(error), at: this.#parts.clock.now() };
        throw error;
      }),
    (size) => (size >= GROUP_COMMIT.afterAppends ? sleep(GROUP_COMMIT.waitMs) : undefined),
  );
  #lastFault: { readonly message: string; readonly at: Instant } | undefined;
  readonly #committer: Committer;

  constructor(parts: PostgresStoreParts) {
    this.id = parts.id;
    this.writer = parts.writer;
    this.#parts = parts;
    this.#db = parts.db;
    this.#detector = new RollbackDetector(parts.clock, parts.folder);
    this.continuity = continuityOf(parts.db, this.#detector, () => this.append(() => {}));
    this.#committer = new Committer(parts.writer, parts.clock, this.#detector);
    this.#session = new Session(parts.connection, {
      storeId: parts.id,
      embedded: parts.folder !== undefined,
      onAppend: (head, process) => {
        this.#detector.onNotified(head);
        if (process !== this.writer.process) this.#notifyListeners();
      },
    });
  }

  append<T>(work: Work<T>): Promise<T> {
    return this.#commits.submit(work) as Promise<T>;
  }

  read<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    // A read has nothing to commit, so its caller does not wait for the end of the transaction.
    return new Promise((resolve, reject) => {
      const opening = `begin isolation level repeatable read, read only; ${SELECT_CHECKPOINT}`;
      inTransaction(this.#db, opening, async (db, found) => {
        const { rebuildId, ...head } = toCheckpoint(found);
        const rows = new WorkingSet(await this.#committer.cacheAt(db, { rebuildId, ...head }, false));
        resolve(await use(snapshotOf(db, head, rows)));
      }).catch(reject);
    });
  }

  async readCommitted<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const head = await this.read(async (snapshot) => snapshot.head);
    return use(snapshotOf(this.#db, head, new WorkingSet()));
  }

  records(query: RecordQuery): Promise<StoredRecord[]> {
    return selectRecords(this.#db, query);
  }

  head(): Promise<Head> {
    return readHead(this.#db);
  }

  snapshotPart(index: number): Promise<string | null> {
    return selectSnapshotPart(this.#db, index);
  }

  onAppend(listener: () => void): () => void {
    this.#listeners.add(listener);
    this.#session.listen();
    return () => this.#listeners.delete(listener);
  }

  /** A client of an embedded store gets no lease: it shares the holder's session, so its lock would outlive it. */
  async lease(name: string): Promise<Lease | null> {
    return this.#parts.isClient ? null : this.#session.lease(name);
  }

  async isLeased(name: string): Promise<boolean> {
    return this.#session.holds(name) || checkLease(this.#db, lockKeyOf(this.id, name));
  }

  async writeFault(): Promise<string | null> {
    const fault = this.#lastFault;
    // An idle worker may not append again for days. Any process's record shows that the fault is over.
    const [last] = fault ? await this.records({ descending: true, limit: 1 }) : [];
    if (fault && !(last && last.at > fault.at)) return fault.message;
    return (await checkReadOnly(this.#db)) ? `${this.#parts.connection.label} is read-only.` : null;
  }

  rebuild(onProgress?: OnProgress): Promise<Rebuild> {
    return this.#db.transaction().execute((db) => rebuildProjections(db, onProgress));
  }

  truncate(truncation: Truncation, seal: Work): Promise<number> {
    return this.#db
      .transaction()
      .execute(async (db) => {
        const dropped = await dropRecords(db, truncation);
        const committer = new Committer(this.writer, this.#parts.clock, this.#detector);
        const [result] = (await committer.commitIn(db, [seal])).results;
        if (result?.status === 'rejected') throw result.reason;
        return dropped;
      })
      .finally(() => this.#notifyListeners());
  }

  load(head: Head, chunks: AsyncIterable<LogChunk>, onProgress?: OnProgress): Promise<Rebuild> {
    return this.#db.transaction().execute((db) => loadLog(db, head, chunks, onProgress));
  }

  async close(): Promise<void> {
    await this.#commits.idle();
    await this.#session.close();
    await this.#db.destroy();
    await this.#parts.afterClose?.();
  }

  async #commit(works: readonly Work[]): Promise<PromiseSettledResult<unknown>[]> {
    const { batch, results } = await this.#committer.commit(this.#db, works);
    if (batch.records.length > 0) {
      this.#lastFault = undefined;
      this.#notifyListeners();
    }
    return results;
  }

  #notifyListeners(): void {
    for (const listener of this.#listeners) listener();
  }
}

function snapshotOf(db: Database, head: Head, rows: WorkingSet): Snapshot {
  return {
    head,
    records: (query) => selectRecords(db, query),
    evaluate: (read) => rows.evaluate(db, () => read(rows)),
    select: (table, query) => selectRows(db, table, query),
    scan: (scan, after, limit) => scanUids(db, scan, after, limit),
    tally: (table, by, where) => tallyRows(db, table, by, where),
    tallyOverTime: (slicing, by, where) => tallyDeletionsOverTime(db, slicing, by, where),
    lastVersions: (wanted) => selectLastVersions(db, wanted),
    cursors: () => selectCursors(db),
  };
}
