import type { Snapshot } from '@sexton/engine';
import {
  DECIDER_VERSION,
  decodeRecord,
  GENERATE_RULE,
  type Instant,
  instantOf,
  isRecordOf,
  type StoredRecord,
  type Verdict,
} from '@sexton/model';
import { isActive, type Row } from '@sexton/state';
import { Consequences } from './consequences.ts';
import { generationAffectedBy, hasGenerated } from './generation.ts';
import { everything, Scans, underWay } from './scan.ts';

const RECORDS_PER_STEP = 2000;
/** Past these, the log is left unread until the agenda is shorter. The log is the real backlog. */
const MAX_WAITING = { objects: 10_000, scans: 2000 };

/** Records that no verdict depends on, and that are not worth decoding. */
const IRRELEVANT = new Set([
  'step',
  'decision',
  'write-decision',
  'outcome',
  'heartbeat',
  'pass',
  'audit',
  'teardown',
  'teardown-wave',
  'teardown-decision',
  'teardown-ended',
]);

/** The one decision that another depends on: whoever waits for the object's name now waits in vain. */
function letsGo({ type, data }: StoredRecord): boolean {
  return type === 'decision' && (data as Partial<Verdict> | null)?.reason === 'let-go';
}

/** Whether the step that settled at a basis was made by another version of the decider. A pruned one may have been. */
async function wasOtherDecider(snapshot: Snapshot, basis: number): Promise<boolean> {
  const [step] = (await snapshot.records({ type: 'step', after: basis, limit: 1 })).map(decodeRecord);
  const isKnown = step && isRecordOf(step, 'step') && step.entry.basis === basis;
  return basis > 0 && !(isKnown && step.entry.decider === DECIDER_VERSION);
}

export interface Batch {
  readonly uids: readonly string[];
  /** Whether these are all the objects whose verdict can have changed. */
  readonly settled: boolean;
  /** The earliest timer, which may have rung. */
  readonly nextWakeAt: Instant | null;
}

/** Which objects need deciding again: those that a record touches, and those whose time has come. */
export class DirtySet {
  #readUpTo: number;
  #tripsSeenUpTo: number;
  #hasBegun = false;
  /** Only a GenerateRule can set generation going, so the tables are asked once. */
  #isGenerating: boolean | undefined;
  readonly #consequences = new Consequences();
  readonly #objects = new Set<string>();
  /** What a step had no time for. It comes last, so that costly objects do not hold up the others. */
  readonly #putOff = new Set<string>();
  readonly #scans = new Scans();

  constructor(settledBasis: number) {
    this.#readUpTo = settledBasis;
    this.#tripsSeenUpTo = settledBasis;
  }

  async take(
    snapshot: Snapshot,
    rules: readonly Row<'rules'>[],
    time: Instant,
    limit: number,
  ): Promise<Batch> {
    // A new decider can change any verdict, with no record to say which.
    if (!this.#hasBegun && (await wasOtherDecider(snapshot, this.#readUpTo)))
      for (const scan of everything(rules)) this.#scans.add(scan);
    this.#hasBegun = true;

    this.#isGenerating ??= await hasGenerated(snapshot);
    this.#isGenerating ||= rules.some(({ ruleKind }) => ruleKind === GENERATE_RULE);
    const isGenerating = this.#isGenerating;
    const isIdle =
      rules.length === 0 && !isGenerating && (await snapshot.select('verdicts', { limit: 1 })).length === 0;
    if (isIdle) this.#readUpTo = snapshot.head.position;
    else if (this.#objects.size < MAX_WAITING.objects && this.#scans.size < MAX_WAITING.scans)
      await this.#readLog(snapshot, rules, isGenerating);

    // A trip has no record of its own: it follows from the decision that was one too many.
    for (const { name, trip } of rules)
      if ((trip ?? 0) > this.#tripsSeenUpTo) this.#scans.add(underWay({ rule: name }));
    this.#tripsSeenUpTo = snapshot.head.position;

    const firstTimerIn = async (table: 'verdicts' | 'writes'): Promise<Instant[]> =>
      (
        await snapshot.select(table, {
          where: { wakeAt: { above: instantOf(0) } },
          orderBy: 'wakeAt',
          limit: 1,
        })
      ).flatMap(({ wakeAt }) => wakeAt ?? []);
    const [nextWakeAt = null] = [
      ...(isIdle ? [] : await firstTimerIn('verdicts')),
      ...(isGenerating ? await firstTimerIn('writes') : []),
    ].sort();
    const hasRung = nextWakeAt !== null && nextWakeAt <= time;
    const ringing = { where: { wakeAt: { atMost: time } }, limit };
    const due = [
      ...(hasRung ? await snapshot.select('verdicts', ringing) : []),
      ...(hasRung && isGenerating ? await snapshot.select('writes', ringing) : []),
    ];
    const uids = new Set(due.map(({ uid }) => uid));
    // Half the room goes to each, so that neither a flood of changes nor a long scan starves the other.
    const share = Math.max(limit / 2, limit - this.#objects.size);
    for (const uid of await this.#scans.take(snapshot, share)) uids.add(uid);
    for (const uid of [...this.#objects, ...this.#putOff]) {
      if (uids.size >= limit) break;
      uids.add(uid);
    }
    for (const uid of uids) {
      this.#objects.delete(uid);
      this.#putOff.delete(uid);
    }
    const isDrained = this.#objects.size + this.#putOff.size + this.#scans.size === 0 && due.length < limit;
    return { uids: [...uids], nextWakeAt, settled: isDrained && this.#readUpTo === snapshot.head.position };
  }

  putOff(uids: readonly string[]): void {
    for (const uid of uids) this.#putOff.add(uid);
  }

  async #readLog(snapshot: Snapshot, rules: readonly Row<'rules'>[], isGenerating: boolean): Promise<void> {
    if (this.#readUpTo === snapshot.head.position) return;
    const after = this.#readUpTo;
    const page = await snapshot.records({ after, limit: RECORDS_PER_STEP });
    this.#readUpTo = page.length < RECORDS_PER_STEP ? snapshot.head.position : (page.at(-1)?.position ?? 0);
    const entries = page
      .filter((stored) => !IRRELEVANT.has(stored.type) || letsGo(stored))
      .map((stored) => decodeRecord(stored).entry);
    const active = rules.filter(isActive);
    const affected = [
      await this.#consequences.of(snapshot, active, entries, after),
      ...(isGenerating ? [await generationAffectedBy(snapshot, active, entries)] : []),
    ];
    for (const uid of affected.flatMap(({ uids }) => uids)) this.#objects.add(uid);
    for (const scan of affected.flatMap(({ scans }) => scans)) this.#scans.add(scan);
  }
}
