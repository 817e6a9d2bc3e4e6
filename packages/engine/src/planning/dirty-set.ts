import {
  DECIDER_VERSION,
  decodeRecord,
  type Instant,
  instantOf,
  isGenerateSlot,
  SLOTS,
  type StoredRecord,
} from '@sexton/model';
import { type ActiveRule, isActive, type Row, rowOf } from '@sexton/state';
import type { Planning } from '../controller.ts';
import type { Snapshot } from '../ports/store.ts';
import { recordsOfType } from '../reads/records.ts';
import { everything, findsAny, Scans } from './scans.ts';

const RECORDS_PER_STEP = 2000;
/** Past these, the log is left unread until the set is smaller. The log is the real backlog. */
const MAX_WAITING = { objects: 10_000, scans: 2000 };

const IRRELEVANT = new Set([
  'step',
  'heartbeat',
  'pass',
  'audit',
  'notification',
  'delivery',
  'teardown',
  'teardown-wave',
  'teardown-ended',
]);

/** Most of a busy log is records that no verdict depends on, and these are not worth decoding. */
function isRelevant({ type, data }: StoredRecord): boolean {
  const { controller, reason, slot = SLOTS.delete } = (data ?? {}) as Record<string, string | undefined>;
  // Letting go frees a name. Emptying a slot removes the row by which a source would have found its trigger.
  if (type === 'decision')
    return controller === 'reconcile' || reason === 'let-go' || reason === 'not-wanted';
  return type === 'outcome' ? isGenerateSlot(slot) : !IRRELEVANT.has(type);
}

function isAcceptedDelete({ type, data }: StoredRecord): boolean {
  const { result } = (data ?? {}) as { result?: string };
  return type === 'outcome' && (result === 'deleted' || result === 'terminating');
}

/** Whether the step that settled at a basis was made by another version of the decider. A pruned one may have been. */
async function wasOtherDecider(snapshot: Snapshot, basis: number): Promise<boolean> {
  const [step] = await recordsOfType(snapshot, 'step', { after: basis, limit: 1 });
  return basis > 0 && !(step?.entry.basis === basis && step.entry.decider === DECIDER_VERSION);
}

export interface Batch {
  readonly uids: readonly string[];
  /** Whether these are all the objects whose verdict can have changed. */
  readonly settled: boolean;
  /** The earliest timer, which may be due already. */
  readonly nextWakeAt: Instant | null;
}

/** Which objects need deciding again: those that a record touches, and those whose time has come. */
export class DirtySet {
  readonly #plannings: readonly Planning[];
  #readUpTo: number;
  #hasBegun = false;
  /** Those that had neither a rule nor a remnant. Only a rule can give them work, so their tables are not asked again. */
  readonly #unused = new Set<Planning>();
  readonly #objects = new Set<string>();
  /** What a step had no time for. It comes last, so that costly objects do not hold up the others. */
  readonly #putOff = new Set<string>();
  readonly #scans = new Scans();

  constructor(plannings: readonly Planning[], settledBasis: number) {
    this.#plannings = plannings;
    this.#readUpTo = settledBasis;
  }

  async take(
    snapshot: Snapshot,
    rules: readonly Row<'rules'>[],
    time: Instant,
    limit: number,
  ): Promise<Batch> {
    // A new decider can change any verdict, with no record to say which.
    if (!this.#hasBegun && (await wasOtherDecider(snapshot, this.#readUpTo)))
      for (const scan of everything(this.#plannings, rules)) this.#scans.add(scan);
    this.#hasBegun = true;

    const inUse = await this.#inUse(snapshot, rules);
    if (inUse.length === 0) this.#readUpTo = snapshot.head.position;
    else if (this.#objects.size < MAX_WAITING.objects && this.#scans.size < MAX_WAITING.scans)
      await this.#readLog(snapshot, inUse, rules.filter(isActive));

    const { nextWakeAt, due } = await timersOf(snapshot, inUse, time, limit);
    const uids = new Set(due);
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

  async #inUse(snapshot: Snapshot, rules: readonly Row<'rules'>[]): Promise<Planning[]> {
    for (const planning of this.#plannings) {
      let isInUse = rules.some((rule) => planning.usesRule(rule));
      for (const scan of this.#unused.has(planning) ? [] : planning.remnants)
        isInUse ||= await findsAny(snapshot, scan);
      if (isInUse) this.#unused.delete(planning);
      else this.#unused.add(planning);
    }
    return this.#plannings.filter((planning) => !this.#unused.has(planning));
  }

  async #readLog(
    snapshot: Snapshot,
    plannings: readonly Planning[],
    rules: readonly ActiveRule[],
  ): Promise<void> {
    if (this.#readUpTo === snapshot.head.position) return;
    const after = this.#readUpTo;
    const page = await snapshot.records({ after, limit: RECORDS_PER_STEP });
    this.#readUpTo = page.length < RECORDS_PER_STEP ? snapshot.head.position : (page.at(-1)?.position ?? 0);
    const uids = page.filter(isAcceptedDelete).flatMap(({ subject }) => subject ?? []);
    const changes = {
      deleted: await snapshot.evaluate((view) => uids.flatMap((uid) => rowOf(view, 'objects', uid) ?? [])),
      after,
      rules,
      entries: page.filter(isRelevant).map((stored) => decodeRecord(stored).entry),
    };
    for (const { onlyWhile, affectedBy } of plannings.flatMap(({ sources }) => sources)) {
      if (onlyWhile && (changes.entries.length === 0 || !(await findsAny(snapshot, onlyWhile)))) continue;
      for (const each of await snapshot.evaluate((view) => affectedBy(changes, view))) {
        if (typeof each === 'string') this.#objects.add(each);
        else this.#scans.add(each);
      }
    }
  }
}

async function timersOf(
  snapshot: Snapshot,
  plannings: readonly Planning[],
  time: Instant,
  limit: number,
): Promise<{ nextWakeAt: Instant | null; due: string[] }> {
  const [firsts, due]: [Instant[], string[]] = [[], []];
  for (const { tables } of plannings) {
    const where = { wakeAt: { above: instantOf(0) } };
    const [first] = await snapshot.select(tables.standing, { where, orderBy: 'wakeAt', limit: 1 });
    if (!first?.wakeAt) continue;
    firsts.push(first.wakeAt);
    if (first.wakeAt > time) continue;
    const rows = await snapshot.select(tables.standing, { where: { wakeAt: { atMost: time } }, limit });
    due.push(...rows.map(({ uid }) => uid));
  }
  return { nextWakeAt: firsts.sort()[0] ?? null, due };
}
