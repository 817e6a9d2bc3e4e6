import { decisionsDue, type RecordSource } from '@sexton/engine';
import { type Decision, keyOfDecision, type RecordOf } from '@sexton/model';
import type { TrackedTables } from '../tracked-tables.ts';
import { missingDecision } from './check-decision.ts';
import type { Mismatch } from './report.ts';

/**
 * One step of the planner. It decided at its basis, which can lie far before its records, so the
 * verdicts are worked out when the fold passes the basis, and compared when it reaches them.
 */
export class StepCheck {
  readonly step: RecordOf<'step'>;
  readonly #expected = new Map<string, Decision>();
  #isPrepared = false;

  constructor(step: RecordOf<'step'>) {
    this.step = step;
  }

  get lastPosition(): number {
    return this.step.position + this.step.entry.decisions;
  }

  isDueAt(position: number): boolean {
    return !this.#isPrepared && position >= this.step.entry.basis;
  }

  /** A step that claims to have settled everything is held to that. Any other, only to what it decided. */
  async prepare(tables: TrackedTables, source: RecordSource): Promise<void> {
    this.#isPrepared = true;
    const { settled, basis, time, decisions, decider } = this.step.entry;
    const own = settled
      ? []
      : await source.records({ after: this.step.position, upTo: this.lastPosition, limit: decisions });
    const uids = [...new Set(own.flatMap(({ subject }) => subject ?? []))];
    const due = settled
      ? tables.allChanges(basis, time, decider)
      : uids.flatMap((uid) => decisionsDue(tables.controllers, tables, uid, { basis, time, decider }));
    for (const decision of due) this.#expected.set(keyOfDecision(decision), decision);
  }

  /** What the evidence gives in a recorded decision's place. It can be taken only once. */
  take(recorded: Decision): Decision | undefined {
    const expected = this.#expected.get(keyOfDecision(recorded));
    this.#expected.delete(keyOfDecision(recorded));
    return expected;
  }

  missing(): Mismatch[] {
    const left = this.step.entry.settled ? [...this.#expected.values()] : [];
    return left.map((verdict) => missingDecision(this.step.position, verdict));
  }
}
