import { type Clock, Overlay, sealRecords, type Writer } from '@sexton/core';
import { Draft, type Work } from '../draft.ts';
import { LOCK_MOMENT, toMoment } from '../sql/read-head.ts';
import { selectBases } from '../sql/select-bases.ts';
import { writeCommit } from '../sql/write-commit.ts';
import type { Database } from './database.ts';
import { packRecords } from './pack-records.ts';
import { type CacheView, type Moment, RowCache } from './row-cache.ts';
import { rowChanges } from './row-changes.ts';
import { inTransaction, Statement } from './statement.ts';
import { WorkingSet } from './working-set.ts';

export interface Committed {
  readonly draft: Draft;
  readonly base: WorkingSet;
  readonly results: PromiseSettledResult<unknown>[];
  readonly moment: Moment;
}

/** Runs appends at the head, and commits them. One call at a time. */
export class Committer {
  readonly cache = new RowCache();
  readonly #writer: Writer;
  readonly #clock: Clock;

  constructor(writer: Writer, clock: Clock) {
    this.#writer = writer;
    this.#clock = clock;
  }

  async commit(db: Database, works: readonly Work[]): Promise<Committed> {
    const committed =
      (await this.#withoutWaiting(db, works)) ??
      (await inTransaction(db, `begin; ${LOCK_MOMENT}`, (db, rows) =>
        this.#underLock(db, works, toMoment(rows)),
      ));
    this.cache.advance(committed.draft.view, committed.base, committed.moment);
    return committed;
  }

  /** Within the caller's transaction, which may yet fail. So the cache is left where it was. */
  async commitIn(db: Database, works: readonly Work[]): Promise<Committed> {
    return this.#underLock(db, works, toMoment(await new Statement().run(db, LOCK_MOMENT)));
  }

  async #underLock(db: Database, works: readonly Work[], before: Moment): Promise<Committed> {
    const committed = await this.#tryAt(db, works, before, this.cache.at(before, true));
    if (!committed) throw new Error('The head has moved under its lock.');
    return committed;
  }

  /**
   * A process that has had the log to itself works at the head that it last left, and commits only if that is still
   * the head. Nothing changes a projection without moving it, so all that was read meanwhile was of that moment.
   */
  async #withoutWaiting(db: Database, works: readonly Work[]): Promise<Committed | null> {
    const before = this.cache.undisturbed;
    if (!before) return null;
    const cache = this.cache.at(before, false);
    const lessons: (() => void)[] = [];
    const unconfirmed: CacheView = {
      ...cache,
      offer: (...what) => lessons.push(() => cache.offer(...what)),
      learn: (...what) => lessons.push(() => cache.learn(...what)),
    };
    const committed = await this.#tryAt(db, works, before, unconfirmed);
    if (committed) for (const teach of lessons) teach();
    return committed;
  }

  async #tryAt(
    db: Database,
    works: readonly Work[],
    before: Moment,
    cache: CacheView,
  ): Promise<Committed | null> {
    const base = new WorkingSet(cache);
    const now = this.#clock.now();
    const { draft, results, changes } = await base.evaluate(db, () => {
      const draft = new Draft(new Overlay(base), before.position, this.#writer, now);
      const results = works.map((work) => draft.run(work));
      return { draft, results, changes: rowChanges(draft.view, base) };
    });
    const packed = await packRecords(sealRecords(before, draft.records), (uids) => selectBases(db, uids));
    if (!(await writeCommit(db, { ...packed, changes, cursors: draft.cursors }, before))) return null;
    const { position, hash } = packed.records.at(-1) ?? before;
    return { draft, base, results, moment: { generation: before.generation, position, hash } };
  }
}
