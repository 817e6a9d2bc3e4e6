import {
  type Clock,
  type Head,
  type Instant,
  type Lease,
  messageOf,
  Overlay,
  type Rebuild,
  type RecordQuery,
  type Shipment,
  type Snapshot,
  type Store,
  type StoredRecord,
  sealRecords,
  type Truncation,
  type Writer,
} from '@sexton/core';
import { Draft, type Work } from '../draft.ts';
import { GroupCommit } from '../group-commit.ts';
import { checkLease } from '../sql/check-lease.ts';
import { checkReadOnly } from '../sql/check-read-only.ts';
import { dropRecords } from '../sql/drop-records.ts';
import { lockHead, readHead, readMoment } from '../sql/read-head.ts';
import { selectBases } from '../sql/select-bases.ts';
import { selectCursors } from '../sql/select-cursors.ts';
import { selectRecords } from '../sql/select-records.ts';
import { selectRows, tallyRows } from '../sql/select-rows.ts';
import { selectSnapshotPart } from '../sql/snapshot-parts.ts';
import { writeCommit } from '../sql/write-commit.ts';
import type { Connection, Database } from './database.ts';
import { loadLog } from './load-log.ts';
import { packRecords } from './pack-records.ts';
import { rebuildProjections } from './rebuild-projections.ts';
import { type Moment, RowCache } from './row-cache.ts';
import { rowChanges } from './row-changes.ts';
import { lockKeyOf, Session } from './session.ts';
import { WorkingSet } from './working-set.ts';

export interface PostgresStoreParts {
  readonly id: string;
  readonly db: Database;
  readonly connection: Connection;
  readonly embedded: boolean;
  /** Of an embedded store that another process holds. */
  readonly isGuest?: boolean;
  readonly writer: Writer;
  readonly clock: Clock;
  afterClose?(): Promise<void>;
}

/** The store on anything that speaks PostgreSQL: a server, or the embedded engine. */
export class PostgresStore implements Store {
  readonly id: string;
  readonly writer: Writer;
  readonly #parts: PostgresStoreParts;
  readonly #db: Database;
  readonly #session: Session;
  readonly #listeners = new Set<() => void>();
  readonly #commits = new GroupCommit((works) =>
    this.#commit(works).catch((error: unknown) => {
      this.#lastFault = { message: messageOf(error), at: this.#parts.clock.now() };
      throw error;
    }),
  );
  #lastFault: { readonly message: string; readonly at: Instant } | undefined;
  readonly #cache = new RowCache();

  constructor(parts: PostgresStoreParts) {
    this.id = parts.id;
    this.writer = parts.writer;
    this.#parts = parts;
    this.#db = parts.db;
    this.#session = new Session(parts.connection, {
      storeId: parts.id,
      embedded: parts.embedded,
      onAppend: () => this.#announce(),
    });
  }

  append<T>(work: Work<T>): Promise<T> {
    return this.#commits.submit(work);
  }

  read<T>(use: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const transaction = this.#db
      .transaction()
      .setIsolationLevel('repeatable read')
      .setAccessMode('read only');
    return transaction.execute(async (db) => {
      const { generation, ...head } = await readMoment(db);
      const rows = new WorkingSet(this.#cache.at({ generation, ...head }, false));
      return use({
        head,
        records: (query) => selectRecords(db, query),
        evaluate: (read) => rows.evaluate(db, () => read(rows)),
        select: (table, query) => selectRows(db, table, query),
        tally: (table, by, where) => tallyRows(db, table, by, where),
        cursors: () => selectCursors(db),
      });
    });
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

  /** A guest shares its host's session, in which a lock would outlive it. So it gets none. */
  async lease(name: string): Promise<Lease | null> {
    return this.#parts.isGuest ? null : this.#session.lease(name);
  }

  isLeased(name: string): Promise<boolean> {
    return checkLease(this.#db, lockKeyOf(this.id, name));
  }

  async writeFault(): Promise<string | null> {
    const fault = this.#lastFault;
    // An idle worker may not append again for days. Any process's record shows that the fault is over.
    const [last] = fault ? await this.records({ descending: true, limit: 1 }) : [];
    if (fault && !(last && last.at > fault.at)) return fault.message;
    return (await checkReadOnly(this.#db)) ? `${this.#parts.connection.label} is read-only.` : null;
  }

  rebuild(): Promise<Rebuild> {
    return this.#db.transaction().execute(rebuildProjections);
  }

  truncate(truncation: Truncation, seal: Work): Promise<number> {
    return this.#db.transaction().execute(async (db) => {
      const dropped = await dropRecords(db, truncation);
      // Only the group commit may move this process's cache.
      const [result] = (await this.#appendIn(db, [seal], new RowCache())).results;
      if (result?.status === 'rejected') throw result.reason;
      return dropped;
    });
  }

  load(head: Head, shipments: AsyncIterable<Shipment>): Promise<Rebuild> {
    return this.#db.transaction().execute((db) => loadLog(db, head, shipments));
  }

  async close(): Promise<void> {
    await this.#commits.idle();
    await this.#session.close();
    await this.#db.destroy();
    await this.#parts.afterClose?.();
  }

  async #commit(works: readonly Work[]): Promise<PromiseSettledResult<unknown>[]> {
    const { draft, results, moment } = await this.#db
      .transaction()
      .execute((db) => this.#appendIn(db, works, this.#cache));
    this.#cache.advance(draft.view, moment);
    if (draft.records.length > 0) {
      this.#lastFault = undefined;
      this.#announce();
    }
    return results;
  }

  async #appendIn(
    db: Database,
    works: readonly Work[],
    cache: RowCache,
  ): Promise<{ draft: Draft; results: PromiseSettledResult<unknown>[]; moment: Moment }> {
    await lockHead(db);
    const before = await readMoment(db);
    const rows = new WorkingSet(cache.at(before, true));
    const now = this.#parts.clock.now();
    const { draft, results, changes } = await rows.evaluate(db, () => {
      const draft = new Draft(new Overlay(rows), before.position, this.writer, now);
      const results = works.map((work) => draft.run(work));
      return { draft, results, changes: rowChanges(draft.view, rows) };
    });
    const records = sealRecords(before, draft.records);
    await writeCommit(db, {
      ...(await packRecords(records, (uids) => selectBases(db, uids))),
      changes,
      cursors: draft.cursors,
    });
    const { position, hash } = records.at(-1) ?? before;
    return { draft, results, moment: { generation: before.generation, position, hash } };
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
