import type { ClosedGate } from '@sexton/guards';
import { type Instant, instantOf } from '@sexton/model';
import type { Planning } from '../controller.ts';
import { closeAbandoned, openAttempts } from '../executor/open-attempts.ts';
import type { Snapshot } from '../ports/store.ts';
import { IdleBackoff } from '../runtime/idle-backoff.ts';
import type { PlannerContext } from './planner-context.ts';

const ROWS_PER_SWEEP = 1000;
/** While this many attempts are open the workers have enough to do, and a few sweeps in a row look for no more. */
const BUSY = { openAttempts: 32, sweepsSkipped: 4 };

/** A decision that is due an attempt, and what delays that. */
export interface Owed {
  readonly decision: number;
  readonly gate: ClosedGate | null;
}

/**
 * Finds what the log says is owed, whatever became of its job: retries that are due, jobs that
 * Redis lost, and attempts whose worker died. A long backlog is read over several sweeps.
 */
export class Sweep {
  readonly idleBackoff: IdleBackoff;
  readonly #context: PlannerContext;
  /** For each controller, the decision after which the next sweep goes on. */
  readonly #cursors: Map<Planning, number>;
  #skipped = 0;

  constructor(context: PlannerContext) {
    this.idleBackoff = new IdleBackoff(context.clock);
    this.#context = context;
    this.#cursors = new Map(context.controllers.flatMap(({ planning }) => (planning ? [[planning, 0]] : [])));
  }

  async run(): Promise<Owed[]> {
    if (!this.idleBackoff.isPollDue()) return [];
    const { store, term, clock } = this.#context;
    const now = clock.now();
    const [open, owed] = await store.read(async (snapshot) => {
      const open = await openAttempts(snapshot);
      const isSkipped = open.length >= BUSY.openAttempts && this.#skipped < BUSY.sweepsSkipped;
      this.#skipped = isSkipped ? this.#skipped + 1 : 0;
      const owed: Owed[][] = [];
      for (const planning of isSkipped ? [] : this.#cursors.keys()) {
        const [table, where] = [planning.tables.owed, { owedAt: { above: instantOf(0) } }];
        if (table && (await snapshot.select(table, { where, limit: 1 })).length > 0)
          owed.push(await this.#owed(snapshot, planning, table, now));
      }
      if (open.length + owed.length === 0) this.idleBackoff.foundNothing();
      return [open, owed.flat()] as const;
    });
    await closeAbandoned(store, term, open, now);
    return owed;
  }

  async #owed(
    snapshot: Snapshot,
    planning: Planning,
    table: 'deletions' | 'writes',
    now: Instant,
  ): Promise<Owed[]> {
    const where = { owedAt: { atMost: now }, decision: { above: this.#cursors.get(planning) ?? 0 } };
    const rows = await snapshot.select(table, {
      where,
      orderBy: 'decision',
      limit: ROWS_PER_SWEEP,
    });
    this.#cursors.set(planning, rows.length < ROWS_PER_SWEEP ? 0 : (rows.at(-1)?.decision ?? 0));
    return snapshot.evaluate((view) =>
      rows.flatMap((row) =>
        row.decision ? { decision: row.decision, gate: planning.gateOfOwed(view, row, now) } : [],
      ),
    );
  }
}
