import { cleanupController } from '@sexton/controllers';
import { toAttempt } from '@sexton/engine';
import { RELATIONS, RecordedInventory, takenVia } from '@sexton/guards';
import { foldPage, type Partition } from '@sexton/log';
import {
  DECIDER_VERSION,
  type Entry,
  type EntryType,
  type Identity,
  type Instant,
  identityOf,
  type LogRecord,
  matchesKind,
  NAMESPACE,
  type ObjectFacts,
  POLICY_KINDS,
  type Verdict,
} from '@sexton/model';
import { fold, ownersOf, referrersOf, rowOf, type TableName } from '@sexton/state';
import { TrackedTables } from '../tracked-tables.ts';
import type { UndoneDeletions } from './undone-deletions.ts';

/** What the cluster showed and people commanded, as opposed to what Sexton concluded or did under its own rules. */
const FACTS: ReadonlySet<EntryType> = new Set([
  'cluster-pinned',
  'epoch-started',
  'settings',
  'discovery',
  'kind-discovered',
  'kind-removed',
  'coverage',
  'observed',
  'gone',
  'listed',
  'clock',
  'paused',
  'resumed',
  'leader-elected',
  'leader-resigned',
  'leader-lost',
  'heartbeat',
]);
const FACT_TABLES: readonly TableName[] = [
  'cluster',
  'kinds',
  'coverage',
  'objects',
  'bodies',
  'names',
  'ownership',
  'object_references',
  'policies',
  'lists',
  'clocks',
  'pauses',
  'leaders',
];

/** A verdict, with its time and the position that the real log had reached. */
export interface TimedVerdict {
  readonly verdict: Verdict;
  readonly at: Instant;
  readonly position: number;
  /** How many objects referred to it then. */
  readonly referrerCount: number;
}

/** One deletion that the rules would have made. */
export interface SimulatedDeletion extends TimedVerdict {
  readonly changesAfter: { count: number; lastAt: Instant | null };
}

/** The log as it would have been under other rules: its facts, less those about objects that would have been gone. */
export class BacktestState {
  readonly tables = new TrackedTables();
  readonly deletions: SimulatedDeletion[] = [];
  readonly undone: UndoneDeletions;
  /** Of the last record here, and of the last one taken from the real log. */
  position: number;
  realPosition: number;
  readonly #kinds: readonly string[];
  /** Each object that is gone only here, by uid, and each such Namespace by name, with the deletion that took it. */
  readonly #takenBy = new Map<string, SimulatedDeletion>();

  /** It holds bodies only of the kinds that the rules look at. A snapshot's rows cite positions up to its cut. */
  constructor(kinds: readonly string[], cut: number, undone: UndoneDeletions) {
    this.undone = undone;
    this.position = cut;
    this.realPosition = cut;
    this.#kinds = [...kinds, ...POLICY_KINDS, NAMESPACE];
  }

  startFrom(partitions: readonly Partition[]): void {
    const isWanted = ({ table, key }: Partition): boolean =>
      table === 'bodies'
        ? matchesKind(this.#kinds, rowOf(this.tables, 'objects', key)?.kind ?? '')
        : FACT_TABLES.includes(table);
    foldPage(this.tables, { partitions: partitions.filter(isWanted), records: [] });
  }

  take({ entry, at, body, position }: LogRecord): void {
    this.realPosition = position;
    if (this.undone.spares(this.tables, entry) || !FACTS.has(entry.type)) return;
    const displaced = entry.type === 'observed' && this.undone.displacedBy(this.tables, entry);
    if (displaced) this.add({ type: 'gone', ...displaced, evidence: 'event', notBefore: null }, at);
    if (entry.type === 'epoch-started') this.#takenBy.clear();
    if (entry.type === 'gone' && entry.kind === NAMESPACE) this.#takenBy.delete(`/${entry.name}`);
    const deletion = entry.type === 'observed' ? this.#deletionBehind(entry) : undefined;
    if (deletion && entry.type === 'observed') {
      this.#takenBy.set(entry.uid, deletion);
      if (!entry.terminating)
        Object.assign(deletion.changesAfter, { count: deletion.changesAfter.count + 1, lastAt: at });
      return;
    }
    this.add(entry, at, entry.type === 'observed' && matchesKind(this.#kinds, entry.kind) ? body : null);
  }

  timed(verdict: Verdict, at: Instant): TimedVerdict {
    return {
      verdict,
      at,
      position: this.realPosition,
      referrerCount: referrersOf(this.tables, verdict.target).length,
    };
  }

  hasTaken(uid: string): boolean {
    return this.#takenBy.has(uid);
  }

  add(entry: Entry, at: Instant, body: string | null = null): number {
    this.position += 1;
    fold(this.tables, { position: this.position, at, entry, body, build: '', process: '' });
    return this.position;
  }

  /** The request succeeds at once, and so does all that Kubernetes does about it. */
  delete(verdict: Verdict, decision: number, at: Instant): void {
    const { target } = verdict;
    const request = cleanupController.requestFor(this.tables, verdict, DECIDER_VERSION);
    if (request?.effect !== 'delete') return;
    const { uid, slot, propagation } = request;
    const attempt = this.add(toAttempt(cleanupController, request, decision), at);
    const success = { result: 'deleted', written: null, failure: null, retryAt: null } as const;
    this.add({ type: 'outcome', attempt, uid, slot, ...success }, at);
    const deletion = { ...this.timed(verdict, at), changesAfter: { count: 0, lastAt: null } };
    this.deletions.push(deletion);
    for (const going = [identityOf(target)]; going.length > 0; ) {
      const object = going.pop();
      if (!object || rowOf(this.tables, 'objects', object.uid)?.goneAt) continue;
      this.add({ type: 'gone', ...object, evidence: 'event', notBefore: null }, at);
      this.#takenBy.set(object.uid, deletion);
      if (object.kind === NAMESPACE) this.#takenBy.set(`/${object.name}`, deletion);
      for (const each of this.#takenWith(object, propagation === 'Orphan' && object.uid === target.uid))
        going.push(identityOf(each));
    }
  }

  /** With no time from which lists count, the inventory has only what is watched. */
  #takenWith(object: Identity, orphans: boolean): Identity[] {
    const inventory = new RecordedInventory(this.tables, null, DECIDER_VERSION);
    const hasNoOwnerLeft = (dependent: Identity): boolean =>
      !orphans && ownersOf(this.tables, dependent).every(({ state }) => state === 'gone');
    const owner = { ...object, search: 'lenient' } as const;
    return RELATIONS.flatMap((relation) => takenVia(inventory, relation, owner, hasNoOwnerLeft));
  }

  /** The simulated deletion that would have taken this object, or its Namespace, or all of its owners. */
  #deletionBehind({ uid, namespace, owners }: ObjectFacts): SimulatedDeletion | undefined {
    const isNew = !rowOf(this.tables, 'objects', uid);
    const byOwner = isNew ? owners.map((owner) => this.#takenBy.get(owner.uid)) : [];
    return (
      this.#takenBy.get(uid) ??
      this.#takenBy.get(`/${namespace}`) ??
      (byOwner.every(Boolean) ? byOwner[0] : undefined)
    );
  }
}
