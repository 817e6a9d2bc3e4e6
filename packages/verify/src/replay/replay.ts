import { controllersWith } from '@sexton/controllers';
import type { ControllerCode, LogSource, OnProgress } from '@sexton/engine';
import {
  foldPage,
  lastPositionOf,
  lastPruning,
  pagesOf,
  readSnapshot,
  requireSamePruning,
} from '@sexton/log';
import {
  alteredRecord,
  checkEnd,
  checkLink,
  checkPastHead,
  decodeRecord,
  EMPTY_HEAD,
  FIRST_DECIDER_OF_FORMAT,
  type Head,
  isDecisionOf,
  isRecordOf,
  type LogRecord,
  messageOf,
  Problem,
  RECORD_VERSION,
  type RecordOf,
  type StoredRecord,
  tryDecodeRecord,
} from '@sexton/model';
import { describeCut } from '@sexton/queries';
import { fold } from '@sexton/state';
import { TrackedTables } from '../tracked-tables.ts';
import { checkAttempt, checkOutcome } from './check-attempt.ts';
import { checkApproval, checkDecision, decidedAtHead } from './check-decision.ts';
import { checkExpectedHead, parseHead } from './expected-head.ts';
import { ReconcileCheck } from './reconcile-check.ts';
import { type Mismatch, type ReplayRange, type ReplayReport, unsupported } from './report.ts';
import { StepCheck } from './step-check.ts';
import { requireKnownDecider, stepsOf } from './steps.ts';
import { checkPlan, checkWave } from './teardown-checks.ts';

const MAX_MISMATCHES = 1000;

/**
 * Folds the log from nothing or from its snapshot, with no cluster and no projection, decides again wherever the planner
 * or a worker did, and compares. It trusts the records of what was seen, and no conclusion.
 */
export async function replay(
  source: LogSource,
  range: ReplayRange & { readonly code?: readonly ControllerCode[] } = {},
  onProgress?: OnProgress,
): Promise<ReplayReport> {
  const expected = range.expectHead === undefined ? undefined : parseHead(range.expectHead);
  const pruning = await lastPruning(source);
  const lastPosition = await lastPositionOf(source);
  const [cut, head] = [pruning?.entry.cut ?? EMPTY_HEAD, await source.head()];
  const { from = 0, to = head.position } = range;
  if (Math.max(from, to) > head.position)
    throw new Problem('input', `The log ends at record ${head.position}.`);
  if (from > to) throw new Problem('input', `The range starts at ${from}, after its end at ${to}.`);
  if (pruning && to < cut.position) throw new Problem('not-found', describeCut(pruning.entry.cut));
  if (expected && expected.position > to && to < head.position)
    throw new Problem('input', `The range ends at ${to}, before the expected head.`);

  const run = new Replay(source, cut, from, to, range.code ?? []);
  if (pruning) await run.startFrom(pruning);
  for await (const page of pagesOf(source, { after: cut.position, upTo: to, withBodies: true })) {
    for (const stored of page) {
      if (run.isStepDue) await run.turnToNextStep();
      run.take(stored);
    }
    onProgress?.('Replaying', run.last.position - cut.position, to - cut.position);
  }
  if (expected) run.noteBreak(await checkExpectedHead(source, expected, cut, head));
  if (to === head.position) run.noteBreak(checkPastHead(lastPosition, head));
  const report = run.finish(to === head.position ? head : { position: to, hash: run.last.hash });
  if (report.mismatchCount > 0) await requireSamePruning(source, pruning);
  return { ...report, prunedUpTo: pruning ? cut.position : null };
}

class Replay {
  last: Head;
  readonly #source: LogSource;
  readonly #from: number;
  readonly #tables: TrackedTables;
  readonly #reconciles = new ReconcileCheck();
  readonly #steps: AsyncGenerator<RecordOf<'step'>, null>;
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

  constructor(source: LogSource, cut: Head, from: number, to: number, code: readonly ControllerCode[]) {
    // The code is run whatever its hash, as the question is whether this code decides as the log says.
    this.#tables = new TrackedTables(controllersWith((rule) => code.find(({ name }) => name === rule.name)));
    this.last = cut;
    this.#source = source;
    this.#from = from;
    this.#steps = stepsOf(source, cut.position, to);
  }

  async startFrom(pruning: RecordOf<'pruned'>): Promise<void> {
    for await (const found of readSnapshot(this.#source, pruning)) {
      if (Array.isArray(found)) foldPage(this.#tables, { partitions: found, records: [] });
      else this.noteBreak(found);
    }
  }

  get isStepDue(): boolean {
    return this.#step === undefined || (this.#step?.isDueAt(this.last.position) ?? false);
  }

  async turnToNextStep(): Promise<void> {
    if (this.#step === undefined) {
      const { value } = await this.#steps.next();
      this.#step = value && new StepCheck(value);
    }
    const step = this.#step;
    if (!step?.isDueAt(this.last.position)) return;
    await step
      .prepare(this.#tables, this.#source)
      .catch((error: unknown) => this.#note(undecidable(step.step.position, error)));
  }

  take(stored: StoredRecord): void {
    const { position, hash } = stored;
    const chainBreak = checkLink(this.last, stored);
    this.noteBreak(chainBreak);
    this.last = { position, hash };
    if (position >= this.#from) this.#report.records += 1;

    const record =
      !chainBreak && stored.version > RECORD_VERSION ? decodeRecord(stored) : tryDecodeRecord(stored);
    if (record) {
      try {
        if (position >= this.#from) this.#note(this.#check(record, stored));
      } catch (error) {
        this.#note(undecidable(position, error));
      }
      fold(this.#tables, record);
      this.#previous = record;
    } else if (chainBreak?.type !== 'altered-record') {
      this.noteBreak(alteredRecord(position, `Record ${position} is not one that Sexton writes.`));
    }
    if (this.#step && position >= this.#step.lastPosition) {
      if (this.#step.step.position >= this.#from)
        for (const mismatch of this.#step.missing()) this.#note(mismatch);
      this.#step = undefined;
    }
  }

  finish(end: Head): Omit<ReplayReport, 'prunedUpTo'> {
    this.noteBreak(checkEnd(this.last, end));
    return {
      ...this.#report,
      unchecked: this.#reconciles.unchecked,
      position: this.last.position,
      headHash: this.last.hash,
    };
  }

  #check(record: LogRecord, { type, version }: StoredRecord): Mismatch | null {
    const tables = this.#tables;
    requireKnownDecider(record);
    if (isRecordOf(record, 'attempt')) this.#report.attempts += 1;
    if (isRecordOf(record, 'decision', 'teardown')) this.#report.decisions += 1;
    const { entry, position } = record;
    // An older decider has fewer gates, so a record must not claim one that had been replaced when it was written.
    if ('decider' in entry && entry.decider < (FIRST_DECIDER_OF_FORMAT[version] ?? 0))
      return unsupported(position, `Record ${position} names a decider that is older than its format.`);

    if (isRecordOf(record, 'decision')) {
      const isInStep = this.#step && position > this.#step.step.position;
      const found = isInStep ? this.#step?.take(record.entry) : undefined;
      if (isDecisionOf(entry, 'reconcile'))
        return checkDecision(record, this.#reconciles.expected(tables, entry, position, found));
      return checkDecision(record, isInStep ? found : decidedAtHead(tables, record));
    }
    if (isRecordOf(record, 'attempt')) return checkAttempt(tables, record, this.#previous);
    // The fold does not track the restores of format 1.
    if (isRecordOf(record, 'outcome'))
      return type === 'restore-outcome' ? null : checkOutcome(tables, record);
    if (isRecordOf(record, 'approval')) return checkApproval(tables, record);
    if (isRecordOf(record, 'teardown-wave')) return checkWave(tables, record);
    return isRecordOf(record, 'teardown') ? checkPlan(record) : null;
  }

  noteBreak(mismatch: Mismatch | null): void {
    if (mismatch) this.#report.chainIntact = false;
    this.#note(mismatch);
  }

  #note(mismatch: Mismatch | null): void {
    if (!mismatch) return;
    this.#report.mismatchCount += 1;
    if (this.#report.mismatches.length < MAX_MISMATCHES) this.#report.mismatches.push(mismatch);
  }
}

/** Damage to the log, such as a condition that is no longer CEL, can leave nothing to decide on. */
function undecidable(position: number, error: unknown): Mismatch {
  if (error instanceof Problem) throw error;
  return unsupported(position, `Record ${position} cannot be decided again. ${messageOf(error)}`);
}
