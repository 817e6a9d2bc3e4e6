import type { Clock } from '@sexton/engine';
import { elapsedMs, type Instant, pauseFor, type Rollback, sealRecords, type Writer } from '@sexton/model';
import { Overlay } from '@sexton/state';
import { AppendBatch, type Work } from '../append-batch.ts';
import type { CheckResult, RollbackCheck, RollbackDetector } from '../rollback/rollback-detector.ts';
import { recordIdentity } from '../sql/log-state.ts';
import { lockCheckpoint, toCheckpoint } from '../sql/read-head.ts';
import { selectBases } from '../sql/select-bases.ts';
import { selectForeignChanges } from '../sql/select-foreign-changes.ts';
import { writeCommit } from '../sql/write-commit.ts';
import { changeMarksOf } from './change-marks.ts';
import type { Database } from './database.ts';
import { packRecords } from './pack-records.ts';
import { type CacheView, type Checkpoint, isSame, RowCache } from './row-cache.ts';
import { rowChanges } from './row-changes.ts';
import { inTransaction, Statement } from './statement.ts';
import { WorkingSet } from './working-set.ts';

export interface Committed {
  readonly batch: AppendBatch;
  readonly base: WorkingSet;
  readonly results: PromiseSettledResult<unknown>[];
  readonly checkpoint: Checkpoint;
}

interface SentCommit extends Committed {
  readonly before: Checkpoint;
  confirmReads(): void;
}

/** Further behind than this, it is cheaper to empty the cache. */
const MAX_CATCH_UP = 5000;
/** Rows are wanted again within seconds, or seldom. Without this, steady churn would fill the cache with the dead. */
const MAX_CACHE_AGE_MS = 300_000;

/** Runs appends at the head, and commits them. One call at a time. */
export class Committer {
  readonly #cache = new RowCache();
  #cacheEmptiedAt: Instant | undefined;
  /** The commit that is on its way. */
  #sent: SentCommit | undefined;
  readonly #writer: Writer;
  readonly #clock: Clock;
  readonly #detector: RollbackDetector;

  constructor(writer: Writer, clock: Clock, detector: RollbackDetector) {
    this.#writer = writer;
    this.#clock = clock;
    this.#detector = detector;
  }

  async commit(db: Database, works: readonly Work[]): Promise<Committed> {
    const now = this.#clock.now();
    this.#cacheEmptiedAt ??= now;
    if (elapsedMs(this.#cacheEmptiedAt, now) > MAX_CACHE_AGE_MS) {
      this.#cache.empty();
      this.#cacheEmptiedAt = now;
    }
    const committed = (await this.#commitOptimistically(db, works)) ?? (await this.#lockAndCommit(db, works));
    this.#noteLanded(committed.checkpoint);
    return committed;
  }

  /** The cache for a transaction whose head is at a checkpoint, brought up to there if it is behind. */
  async cacheAt(db: Database, checkpoint: Checkpoint, isLocked: boolean): Promise<CacheView> {
    // A reader can see a commit before its reply has come.
    this.#noteLanded(checkpoint);
    const from = this.#cache.latest;
    const behindBy = from ? checkpoint.position - from.position : 0;
    const isBehind = from?.rebuildId === checkpoint.rebuildId && behindBy > 0;
    const changes =
      isBehind && behindBy <= MAX_CATCH_UP && (await selectForeignChanges(db, from, checkpoint));
    if (this.#cache.latest !== from) return this.cacheAt(db, checkpoint, isLocked);
    if (changes) this.#cache.catchUp(checkpoint, changes);
    return this.#cache.at(checkpoint, isLocked || !from || behindBy > 0);
  }

  #noteLanded(checkpoint: Checkpoint): void {
    const sent = this.#sent;
    if (!sent || !isSame(sent.checkpoint, checkpoint)) return;
    this.#sent = undefined;
    // A reader may have caught the cache up past this commit already.
    if (!isSame(this.#cache.latest, sent.before)) return;
    sent.confirmReads();
    this.#cache.advance(sent.batch.view, sent.base, checkpoint);
  }

  /** Runs in the caller's transaction. That may still fail, so the cache is not advanced. */
  async commitIn(db: Database, works: readonly Work[]): Promise<Committed> {
    const check = this.#detector.beginCheck();
    const rows = await new Statement().run(db, lockCheckpoint(check.query));
    return this.#commitUnderLock(db, works, check, rows);
  }

  async #lockAndCommit(db: Database, works: readonly Work[]): Promise<Committed> {
    const check = this.#detector.beginCheck();
    const committed = await inTransaction(db, `begin; ${lockCheckpoint(check.query)}`, (db, rows) =>
      this.#commitUnderLock(db, works, check, rows),
    );
    this.#detector.accept(committed.checkResult, committed.checkpoint);
    return committed;
  }

  /** After a rollback, a pause is the first record of the commit, so that no attempt can be recorded before it. */
  async #commitUnderLock(
    db: Database,
    works: readonly Work[],
    check: RollbackCheck,
    rows: readonly unknown[],
  ): Promise<Committed & { readonly checkResult: CheckResult }> {
    const before = toCheckpoint(rows);
    const checkResult = await check.evaluate(db, rows[0]);
    if (!checkResult) throw new Error('A standby has granted the lock.');
    const { rollback, mustBeRecorded, identity, rolledBackAt, serverRun } = checkResult;
    if (mustBeRecorded) await recordIdentity(db, identity, rolledBackAt);
    const cache = await this.cacheAt(db, before, true);
    const committed = await this.#tryCommitAt(db, works, { ...before, serverRun }, cache, rollback);
    if (!committed) throw new Error('The head has moved under its lock.');
    return { ...committed, checkResult };
  }

  /**
   * When no other process has appended lately, this one skips the lock: it works from the head that it last wrote, and
   * commits only if that is still the head. Every change to a projection moves the head, so its reads were consistent.
   */
  async #commitOptimistically(db: Database, works: readonly Work[]): Promise<Committed | null> {
    const before = this.#cache.uncontended;
    const serverRun = before && this.#detector.trustedAt(before);
    if (!before || !serverRun) return null;
    const committed = await this.#tryCommitAt(
      db,
      works,
      { ...before, serverRun },
      this.#cache.at(before, false),
      null,
    );
    if (committed) this.#detector.advance(committed.checkpoint);
    return committed;
  }

  async #tryCommitAt(
    db: Database,
    works: readonly Work[],
    before: Checkpoint & { readonly serverRun: string },
    cache: CacheView,
    rollback: Rollback | null,
  ): Promise<Committed | null> {
    // Rows enter the cache only once the commit has shown that they were read at `before`.
    const unconfirmed: (() => void)[] = [];
    const base = new WorkingSet({
      ...cache,
      offer: (...what) => unconfirmed.push(() => cache.offer(...what)),
      setEmpty: (...what) => unconfirmed.push(() => cache.setEmpty(...what)),
    });
    const confirmReads = (): void => {
      for (const apply of unconfirmed) apply();
    };
    const now = this.#clock.now();
    const { batch, results, changes } = await base.evaluate(db, () => {
      const batch = new AppendBatch(new Overlay(base), before.position, this.#writer, now);
      if (rollback) batch.add({ type: 'paused', ...pauseFor(rollback) });
      const results = works.map((work) => batch.run(work));
      return { batch, results, changes: rowChanges(batch.view, base) };
    });
    const packed = await packRecords(sealRecords(before, batch.records), (uids) => selectBases(db, uids));
    const { position, hash } = packed.records.at(-1) ?? before;
    const committed = { batch, base, results, checkpoint: { rebuildId: before.rebuildId, position, hash } };
    const marks = changeMarksOf(batch.view, packed.records);
    const sent = { ...committed, before, confirmReads };
    // A commit that adds nothing leaves the head where it was, so a reader cannot tell that it has landed.
    this.#sent = position > before.position ? sent : undefined;
    if (!(await writeCommit(db, { ...packed, changes, marks, cursors: batch.cursors }, before))) return null;
    if (position === before.position) this.#sent = sent;
    return committed;
  }
}
