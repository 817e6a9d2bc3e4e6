import { decideChanges, type RecordOf, type RecordSource, type Verdict } from '@sexton/core';
import { checkDecision, missingDecision } from './checks.ts';
import type { Mismatch } from './report.ts';
import type { TrackedTables } from './tracked-tables.ts';

/**
 * One step of the planner. It decided at its basis, which can lie far before its records, so the
 * verdicts are worked out when the fold passes the basis, and compared when it reaches them.
 */
export class StepCheck {
  readonly step: RecordOf<'step'>;
  readonly #expected = new Map<string, Verdict>();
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
    const { settled, time, decisions } = this.step.entry;
    const own = settled
      ? []
      : await source.records({ after: this.step.position, upTo: this.lastPosition, limit: decisions });
    const uids = [...new Set(own.flatMap(({ subject }) => subject ?? []))];
    for (const verdict of settled
      ? tables.allChanges(time)
      : uids.flatMap((uid) => decideChanges(tables, uid, time))) {
      this.#expected.set(keyOf(verdict), verdict);
    }
  }

  check(decision: RecordOf<'decision'>): Mismatch | null {
    const { basis, time } = this.step.entry;
    const expected = this.#expected.get(keyOf(decision.entry));
    this.#expected.delete(keyOf(decision.entry));
    return checkDecision(
      decision,
      decision.entry.basis === basis && decision.entry.time === time ? expected : undefined,
    );
  }

  missing(): Mismatch[] {
    const left = this.step.entry.settled ? [...this.#expected.values()] : [];
    return left.map((verdict) => missingDecision(this.step.position, verdict));
  }
}

function keyOf({ target, rule }: Verdict): string {
  return `${target.uid}/${rule}`;
}
