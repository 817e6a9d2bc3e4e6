import { closedWriteGate } from '@sexton/controllers';
import {
  type Clock,
  closeAbandoned,
  IdleBackoff,
  openAttempts,
  type Snapshot,
  type StoreReader,
  type Term,
} from '@sexton/engine';
import { closedGate, opensWithRead } from '@sexton/guards';
import { type Instant, instantOf } from '@sexton/model';

const ROWS_PER_SWEEP = 1000;

export interface Owed {
  /** Those that a worker could act on now. */
  readonly decisions: number[];
  /** Whether others wait for a look at the API server's clock. */
  readonly awaitsClock: boolean;
}

const NOTHING: Owed = { decisions: [], awaitsClock: false };

/**
 * Finds what the log says is owed, whatever became of its job: retries that are due, jobs that
 * Redis lost, and attempts whose worker died. A long backlog is walked over several sweeps.
 */
export class Sweep {
  readonly idleBackoff: IdleBackoff;
  readonly #store: StoreReader;
  readonly #term: Term;
  readonly #clock: Clock;
  #after = 0;
  #writesAfter = 0;

  constructor(store: StoreReader, term: Term, clock: Clock) {
    this.idleBackoff = new IdleBackoff(clock);
    this.#store = store;
    this.#term = term;
    this.#clock = clock;
  }

  async run(): Promise<Owed> {
    if (!this.idleBackoff.isPollDue()) return NOTHING;
    const now = this.#clock.now();
    const [open, owed, writes] = await this.#store.read(async (snapshot) => {
      const open = await openAttempts(snapshot);
      const everOwed = { where: { owedAt: { above: instantOf(0) } }, limit: 1 };
      const [mayDelete, mayWrite] = [
        await snapshot.select('deletions', everOwed),
        await snapshot.select('writes', everOwed),
      ];
      if (open.length + mayDelete.length + mayWrite.length === 0) this.idleBackoff.foundNothing();
      return [
        open,
        mayDelete.length > 0 ? await this.#owed(snapshot, now) : NOTHING,
        mayWrite.length > 0 ? await this.#owedWrites(snapshot, now) : [],
      ] as const;
    });
    await closeAbandoned(this.#store, this.#term, open, now);
    return { ...owed, decisions: [...owed.decisions, ...writes] };
  }

  async #owedWrites(snapshot: Snapshot, now: Instant): Promise<number[]> {
    const where = { owedAt: { atMost: now }, decision: { above: this.#writesAfter } };
    const rows = await snapshot.select('writes', { where, orderBy: 'decision', limit: ROWS_PER_SWEEP });
    this.#writesAfter = rows.length < ROWS_PER_SWEEP ? 0 : (rows.at(-1)?.decision ?? 0);
    return snapshot.evaluate((view) =>
      rows.flatMap((row) => {
        const gate = row.action === 'write' && closedWriteGate(view, row, now);
        return gate && !opensWithRead(gate) ? [] : row.decision;
      }),
    );
  }

  async #owed(snapshot: Snapshot, now: Instant): Promise<Owed> {
    const where = { owedAt: { atMost: now }, position: { above: this.#after } };
    const rows = await snapshot.select('deletions', { where, orderBy: 'position', limit: ROWS_PER_SWEEP });
    this.#after = rows.length < ROWS_PER_SWEEP ? 0 : (rows.at(-1)?.position ?? 0);
    const gated = await snapshot.evaluate((view) =>
      rows.flatMap((row) => {
        const verdict = view.rows('verdicts', row.uid).find(({ rule }) => rule === row.rule);
        return verdict
          ? { decision: verdict.decision, gate: closedGate(view, { ...verdict, target: row }, now) }
          : [];
      }),
    );
    return {
      decisions: gated.flatMap(({ decision, gate }) => (gate && !opensWithRead(gate) ? [] : decision)),
      awaitsClock: gated.some(({ gate }) => gate?.reason === 'clock-unchecked'),
    };
  }
}
