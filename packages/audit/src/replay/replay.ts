import {
  checkEnd,
  checkLink,
  decodeRecord,
  EMPTY_HEAD,
  fold,
  type Head,
  isRecordOf,
  type LogRecord,
  messageOf,
  Problem,
  pagesOf,
  RECORD_VERSION,
  type RecordSource,
  type StoredRecord,
  type StoreReader,
  tryDecodeRecord,
} from '@sexton/core';
import {
  checkApproval,
  checkAttempt,
  checkDecision,
  checkOutcome,
  checkWriteAttempt,
  decidedAtHead,
  requireKnownDecider,
} from './checks.ts';
import type { Mismatch, ReplayRange, ReplayReport } from './report.ts';
import { StepCheck } from './step-check.ts';
import { checkPlan, checkStepAttempt, checkStepDecision, checkWave } from './teardown-checks.ts';
import { TrackedTables } from './tracked-tables.ts';

const MAX_MISMATCHES = 1000;

/**
 * Folds the log from nothing, with no cluster and no projection, decides again wherever the planner
 * or a worker did, and compares. It trusts the records of what was seen, and no conclusion.
 */
export async function replay(
  source: Pick<StoreReader, 'records' | 'head'>,
  range: ReplayRange = {},
): Promise<ReplayReport> {
  const head = await source.head();
  const { from = 0, to = head.position } = range;
  if (Math.max(from, to) > head.position)
    throw new Problem('input', `The log ends at record ${head.position}.`);
  if (from > to) throw new Problem('input', `The range starts at ${from}, after its end at ${to}.`);

  const run = new Replay(source, from, to);
  for await (const page of pagesOf(source, { upTo: to, withBodies: true })) {
    for (const stored of page) {
      if (run.isStepDue) await run.turnToNextStep();
      run.take(stored);
    }
  }
  return run.finish(to === head.position ? head : { position: to, hash: run.last.hash });
}

class Replay {
  last: Head = EMPTY_HEAD;
  readonly #source: RecordSource;
  readonly #from: number;
  readonly #tables = new TrackedTables();
  readonly #steps: AsyncGenerator<StepCheck, null>;
  /** The next step, found ahead of the fold; undefined until it is looked for, null if there is none. */
  #step: StepCheck | null | undefined;
  #previous: LogRecord | undefined;
  readonly #report = {
    records: 0,
    decisions: 0,
    attempts: 0,
    mismatches: [] as Mismatch[],
    mismatchCount: 0,
    chainIntact: true,
  };

  constructor(source: RecordSource, from: number, to: number) {
    this.#source = source;
    this.#from = from;
    this.#steps = stepsOf(source, to);
  }

  get isStepDue(): boolean {
    return this.#step === undefined || (this.#step?.isDueAt(this.last.position) ?? false);
  }

  async turnToNextStep(): Promise<void> {
    if (this.#step === undefined) this.#step = (await this.#steps.next()).value;
    const step = this.#step;
    if (!step?.isDueAt(this.last.position)) return;
    await step
      .prepare(this.#tables, this.#source)
      .catch((error: unknown) => this.#note(undecidable(step.step.position, error)));
  }

  take(stored: StoredRecord): void {
    const { position, hash } = stored;
    const chainBreak = checkLink(this.last, stored);
    this.#noteBreak(chainBreak);
    this.last = { position, hash };
    if (position >= this.#from) this.#report.records += 1;

    const record =
      !chainBreak && stored.version > RECORD_VERSION ? decodeRecord(stored) : tryDecodeRecord(stored);
    if (record) {
      try {
        if (position >= this.#from) this.#note(this.#check(record));
      } catch (error) {
        this.#note(undecidable(position, error));
      }
      fold(this.#tables, record);
      this.#previous = record;
    } else if (chainBreak?.type !== 'altered-record') {
      this.#noteBreak({
        type: 'altered-record',
        position,
        message: `Record ${position} is not one that Sexton writes.`,
      });
    }
    if (this.#step && position >= this.#step.lastPosition) {
      if (this.#step.step.position >= this.#from)
        for (const mismatch of this.#step.missing()) this.#note(mismatch);
      this.#step = undefined;
    }
  }

  finish(end: Head): ReplayReport {
    this.#noteBreak(checkEnd(this.last, end));
    return { ...this.#report, position: this.last.position, headHash: this.last.hash };
  }

  #check(record: LogRecord): Mismatch | null {
    const tables = this.#tables;
    if (isRecordOf(record, 'outcome', 'write-outcome')) return checkOutcome(tables, record);
    if (isRecordOf(record, 'approval')) return checkApproval(tables, record);
    if (isRecordOf(record, 'attempt', 'write-attempt')) this.#report.attempts += 1;
    if (isRecordOf(record, 'attempt'))
      return record.entry.teardown === null
        ? checkAttempt(tables, record)
        : checkStepAttempt(tables, record, this.#previous);
    if (isRecordOf(record, 'write-attempt')) return checkWriteAttempt(tables, record);
    if (isRecordOf(record, 'teardown-wave')) return checkWave(tables, record);
    if (!isRecordOf(record, 'decision', 'write-decision', 'teardown', 'teardown-decision')) return null;
    this.#report.decisions += 1;
    requireKnownDecider(record);
    if (isRecordOf(record, 'teardown')) return checkPlan(record);
    if (isRecordOf(record, 'teardown-decision')) return checkStepDecision(tables, record);
    if (!isRecordOf(record, 'decision', 'write-decision')) return null;
    const isInStep = this.#step && record.position > this.#step.step.position;
    return checkDecision(record, isInStep ? this.#step?.take(record.entry) : decidedAtHead(tables, record));
  }

  #noteBreak(mismatch: Mismatch | null): void {
    if (mismatch) this.#report.chainIntact = false;
    this.#note(mismatch);
  }

  #note(mismatch: Mismatch | null): void {
    if (!mismatch) return;
    this.#report.mismatchCount += 1;
    if (this.#report.mismatches.length < MAX_MISMATCHES) this.#report.mismatches.push(mismatch);
  }
}

async function* stepsOf(source: RecordSource, upTo: number): AsyncGenerator<StepCheck, null> {
  for await (const page of pagesOf(source, { type: 'step', upTo })) {
    for (const record of page.map(tryDecodeRecord)) {
      if (!record || !isRecordOf(record, 'step')) continue;
      requireKnownDecider(record);
      yield new StepCheck(record);
    }
  }
  return null;
}

/** Damage to the log, such as a condition that is no longer CEL, can leave nothing to decide on. */
function undecidable(position: number, error: unknown): Mismatch {
  if (error instanceof Problem) throw error;
  return {
    type: 'unsupported-decision',
    position,
    message: `Record ${position} cannot be decided again. ${messageOf(error)}`,
  };
}
