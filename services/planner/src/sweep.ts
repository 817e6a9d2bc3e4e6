import {
  type Clock,
  closedGate,
  elapsedMs,
  type Instant,
  MAX_ATTEMPT_AGE_MS,
  opensWithRead,
  presenceOf,
  type Row,
  rowOf,
  SEND_WITHIN_MS,
  type Snapshot,
  type StoreReader,
  type Term,
} from '@sexton/core';

const ROWS_PER_SWEEP = 1000;

export interface Owed {
  /** Those that a worker could act on now. */
  readonly decisions: number[];
  /** Whether others wait for a look at the API server's clock. */
  readonly awaitsClock: boolean;
}

/**
 * Finds what the log says is owed, whatever became of its job: retries that are due, jobs that
 * Redis lost, and attempts whose worker died. A long backlog is walked over several sweeps.
 */
export class Sweep {
  readonly #store: StoreReader;
  readonly #term: Term;
  readonly #clock: Clock;
  #after = 0;

  constructor(store: StoreReader, term: Term, clock: Clock) {
    this.#store = store;
    this.#term = term;
    this.#clock = clock;
  }

  async run(): Promise<Owed> {
    const now = this.#clock.now();
    const [open, owed] = await this.#store.read(async (snapshot) => {
      const open = await snapshot.select('attempts', {
        where: { result: null },
        orderBy: 'position',
        limit: ROWS_PER_SWEEP,
      });
      return [open, await this.#owed(snapshot, now)] as const;
    });
    await this.#closeAbandoned(
      open.filter(({ at }) => elapsedMs(at, now) > SEND_WITHIN_MS),
      now,
    );
    return owed;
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

  /** Past its deadline an attempt can no longer be sent, so closing it hides no request. */
  async #closeAbandoned(attempts: readonly Row<'attempts'>[], now: Instant): Promise<void> {
    const dead = new Set<string>();
    for (const process of new Set(attempts.map((attempt) => attempt.process))) {
      if (!(await this.#store.isLeased(presenceOf(process)))) dead.add(process);
    }
    const abandoned = attempts.filter(
      ({ process, at }) => dead.has(process) || elapsedMs(at, now) > MAX_ATTEMPT_AGE_MS,
    );
    if (abandoned.length === 0) return;
    await this.#term.append((log) => {
      for (const { uid, position } of abandoned) {
        const current = rowOf(log.view, 'attempts', uid);
        if (current?.position !== position || current.result !== null) continue;
        log.add({
          type: 'outcome',
          attempt: position,
          uid,
          result: 'unrecorded',
          failure: null,
          retryAt: null,
        });
      }
    });
  }
}
