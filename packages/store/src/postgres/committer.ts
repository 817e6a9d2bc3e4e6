import type { Clock } from '@sexton/engine';
import { pauseFor, type Rollback, sealRecords, type Writer } from '@sexton/model';
import { Overlay } from '@sexton/state';
import { Draft, type Work } from '../draft.ts';
import type { Inspection, Probe, RollbackDetector } from '../rollback/rollback-detector.ts';
import { lockMoment, toMoment } from '../sql/read-head.ts';
import { selectBases } from '../sql/select-bases.ts';
import { noteIdentity } from '../sql/select-past.ts';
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
  readonly #detector: RollbackDetector;

  constructor(writer: Writer, clock: Clock, detector: RollbackDetector) {
    this.#writer = writer;
    this.#clock = clock;
    this.#detector = detector;
  }

  async commit(db: Database, works: readonly Work[]): Promise<Committed> {
    const committed = (await this.#withoutWaiting(db, works)) ?? (await this.#takingLock(db, works));
    this.cache.advance(committed.draft.view, committed.base, committed.moment);
    return committed;
  }

  /** Within the caller's transaction, which may yet fail. So the cache is left where it was. */
  async commitIn(db: Database, works: readonly Work[]): Promise<Committed> {
    const probe = this.#detector.probe();
    return this.#underLock(db, works, probe, await new Statement().run(db, lockMoment(probe.query)));
  }

  async #takingLock(db: Database, works: readonly Work[]): Promise<Committed> {
    const probe = this.#detector.probe();
    const committed = await inTransaction(db, `begin; ${lockMoment(probe.query)}`, (db, rows) =>
      this.#underLock(db, works, probe, rows),
    );
    this.#detector.accept(committed.inspection, committed.moment);
    return committed;
  }

  /** In a store that has gone back in time, the pause comes before all else in the commit. So no attempt can slip in. */
  async #underLock(
    db: Database,
    works: readonly Work[],
    probe: Probe,
    rows: readonly unknown[],
  ): Promise<Committed & { readonly inspection: Inspection }> {
    const before = toMoment(rows);
    const inspection = await probe.inspect(db, rows[0]);
    if (!inspection) throw new Error('A standby has granted the lock.');
    const { rollback, isNews, identity, rolledBackAt, serverRun } = inspection;
    if (isNews) await noteIdentity(db, identity, rolledBackAt);
    const committed = await this.#tryAt(
      db,
      works,
      { ...before, serverRun },
      this.cache.at(before, true),
      rollback,
    );
    if (!committed) throw new Error('The head has moved under its lock.');
    return { ...committed, inspection };
  }

  /**
   * A process that has had the log to itself works at the head that it last left, and commits only if that is still
   * the head. Nothing changes a projection without moving it, so all that was read meanwhile was of that moment.
   */
  async #withoutWaiting(db: Database, works: readonly Work[]): Promise<Committed | null> {
    const before = this.cache.undisturbed;
    const serverRun = before && this.#detector.trustedAt(before);
    if (!before || !serverRun) return null;
    const cache = this.cache.at(before, false);
    const lessons: (() => void)[] = [];
    const unconfirmed: CacheView = {
      ...cache,
      offer: (...what) => lessons.push(() => cache.offer(...what)),
      learn: (...what) => lessons.push(() => cache.learn(...what)),
    };
    const committed = await this.#tryAt(db, works, { ...before, serverRun }, unconfirmed, null);
    if (!committed) return null;
    for (const teach of lessons) teach();
    this.#detector.advance(committed.moment);
    return committed;
  }

  async #tryAt(
    db: Database,
    works: readonly Work[],
    before: Moment & { readonly serverRun: string },
    cache: CacheView,
    rollback: Rollback | null,
  ): Promise<Committed | null> {
    const base = new WorkingSet(cache);
    const now = this.#clock.now();
    const { draft, results, changes } = await base.evaluate(db, () => {
      const draft = new Draft(new Overlay(base), before.position, this.#writer, now);
      if (rollback) draft.add({ type: 'paused', ...pauseFor(rollback) });
      const results = works.map((work) => draft.run(work));
      return { draft, results, changes: rowChanges(draft.view, base) };
    });
    const packed = await packRecords(sealRecords(before, draft.records), (uids) => selectBases(db, uids));
    if (!(await writeCommit(db, { ...packed, changes, cursors: draft.cursors }, before))) return null;
    const { position, hash } = packed.records.at(-1) ?? before;
    return { draft, base, results, moment: { rebuildId: before.rebuildId, position, hash } };
  }
}
