import {
  addressOf,
  CLEANUP_RULE,
  decodeRecord,
  type Entry,
  type Instant,
  isActive,
  type Row,
  type Snapshot,
} from '@sexton/core';
import { livingOf, Scans, withVerdict } from './scan.ts';

const RECORDS_PER_STEP = 2000;
/** Past these, the log is left unread until the agenda is shorter. The log is the real backlog. */
const MAX_WAITING = { objects: 10_000, scans: 2000 };

/** Records that no verdict depends on, and that are not worth decoding. */
const IRRELEVANT = new Set(['step', 'decision', 'attempt', 'outcome', 'heartbeat', 'pass']);

export interface Batch {
  readonly uids: readonly string[];
  /** Whether these are all the objects whose verdict can have changed. */
  readonly settled: boolean;
}

/** Which objects need deciding again: those that a record touches, and those whose time has come. */
export class Agenda {
  #readUpTo: number;
  readonly #objects = new Set<string>();
  readonly #scans = new Scans();

  constructor(settledBasis: number) {
    this.#readUpTo = settledBasis;
  }

  async take(
    snapshot: Snapshot,
    rules: readonly Row<'rules'>[],
    time: Instant,
    limit: number,
  ): Promise<Batch> {
    const isIdle = rules.length === 0 && (await snapshot.select('verdicts', { limit: 1 })).length === 0;
    if (isIdle) this.#readUpTo = snapshot.head.position;
    else if (this.#objects.size < MAX_WAITING.objects && this.#scans.size < MAX_WAITING.scans)
      await this.#readLog(snapshot, rules);

    const due = await snapshot.select('verdicts', { where: { wakeAt: { atMost: time } }, limit });
    const uids = new Set(due.map(({ uid }) => uid));
    // Half the room goes to each, so that neither a flood of changes nor a long scan starves the other.
    const share = Math.max(limit / 2, limit - this.#objects.size);
    for (const uid of await this.#scans.take(snapshot, share)) uids.add(uid);
    for (const uid of this.#objects) {
      if (uids.size >= limit) break;
      uids.add(uid);
    }
    for (const uid of uids) this.#objects.delete(uid);
    const isDrained = this.#objects.size === 0 && this.#scans.size === 0 && due.length < limit;
    return { uids: [...uids], settled: isDrained && this.#readUpTo === snapshot.head.position };
  }

  async #readLog(snapshot: Snapshot, rules: readonly Row<'rules'>[]): Promise<void> {
    if (this.#readUpTo === snapshot.head.position) return;
    const page = await snapshot.records({ after: this.#readUpTo, limit: RECORDS_PER_STEP });
    this.#readUpTo = page.length < RECORDS_PER_STEP ? snapshot.head.position : (page.at(-1)?.position ?? 0);

    const active = rules.filter(isActive);
    const matched = new Set(active.flatMap(({ kinds }) => kinds));
    const triggers = { addresses: new Set<string>(), uids: new Set<string>() };
    for (const stored of page.filter(({ type }) => !IRRELEVANT.has(type))) {
      const { entry } = decodeRecord(stored);
      if (entry.type === 'observed' || entry.type === 'gone' || entry.type === 'read')
        triggers.addresses.add(addressOf(entry));
      if (entry.type === 'observed') triggers.uids.add(entry.uid);
      this.#note(entry, matched);
    }
    if (!active.some(({ spec }) => spec.when.triggerGone)) return;
    if (triggers.uids.size > 0) this.#scans.add(withVerdict({ triggerUid: { in: [...triggers.uids] } }));
    if (triggers.addresses.size > 0)
      this.#scans.add(withVerdict({ triggerAddress: { in: [...triggers.addresses] } }));
  }

  #note(entry: Entry, matchedKinds: ReadonlySet<string>): void {
    switch (entry.type) {
      case 'observed':
        if (matchedKinds.has(entry.kind)) this.#objects.add(entry.uid);
        break;
      case 'rule':
        for (const kind of entry.kinds) this.#scans.add(livingOf(kind));
        this.#scans.add(withVerdict({ rule: entry.name }));
        break;
      case 'rule-removed':
        this.#scans.add(withVerdict({ rule: entry.name }));
        break;
      case 'coverage':
        if (matchedKinds.has(entry.kind)) this.#scans.add(livingOf(entry.kind));
        this.#scans.add(withVerdict(entry.kind === CLEANUP_RULE ? {} : { triggerKind: entry.kind }));
        break;
      // A new kind can change what any link's kind refers to.
      case 'kind-discovered':
      case 'epoch-started':
        this.#scans.add(withVerdict({}));
        break;
    }
  }
}
