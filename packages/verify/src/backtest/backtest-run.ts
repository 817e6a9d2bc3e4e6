import { decide } from '@sexton/controllers';
import type { StoreReader } from '@sexton/engine';
import { listsFor, namespaceOfUnrecorded, staleScope } from '@sexton/guards';
import {
  addressOf,
  addTo,
  type Instant,
  type Kind,
  nameOf,
  type ObjectName,
  uniqueBy,
  type Verdict,
} from '@sexton/model';
import { coverageOf, objectNamed, type Row, rowOf, verdictOn } from '@sexton/state';
import type { BacktestState, TimedVerdict } from './backtest-state.ts';

/** Does the work of the planner and the workers on a backtest's state, with no delay. The log answers what they would have asked the cluster. */
export class BacktestRun {
  /** The last verdict on each object under each rule, unless that is to leave it. */
  readonly latest = new Map<string, TimedVerdict>();
  /** The kinds that a blast radius needed, and that no watch shows. */
  readonly unlisted = new Set<string>();
  readonly #state: BacktestState;
  readonly #store: StoreReader;
  /** The objects whose verdict waits for a read, a list or a request. */
  readonly #owed = new Set<string>();

  constructor(state: BacktestState, store: StoreReader) {
    this.#state = state;
    this.#store = store;
  }

  /** Does all that there is to do at one moment. As in a real run, a wave is counted whole before any of it is deleted. */
  async settle(time: Instant): Promise<void> {
    for (let mark = -1; mark !== this.#state.position; ) {
      mark = this.#state.position;
      this.#decide(time);
      if (mark !== this.#state.position || !this.#isWatched(time)) continue;
      await this.#answerReads(time);
      if (mark === this.#state.position) this.#delete(time);
    }
  }

  #decide(time: Instant): void {
    const state = this.#state;
    for (const decision of state.tables.allChanges(state.position, time)) {
      if (decision.controller !== 'cleanup') continue;
      state.add(decision, time);
      const key = `${decision.target.uid}/${decision.rule}`;
      if (decision.action === 'none') this.latest.delete(key);
      else this.latest.set(key, state.timed(decision, time));
      if (needsWorker(decision)) this.#owed.add(decision.target.uid);
    }
  }

  #isWatched(time: Instant): boolean {
    return this.#owed.size > 0 && !staleScope(this.#state.tables, [], time);
  }

  /** What an object's verdicts now call for, where the view is current. */
  #due(uid: string, time: Instant): Verdict[] {
    const { tables } = this.#state;
    const verdicts = decide(tables, uid, time).filter(needsWorker);
    if (verdicts.length === 0) this.#owed.delete(uid);
    return verdicts.filter(({ target, link }) => !staleScope(tables, [target, link?.trigger], time));
  }

  async #answerReads(time: Instant): Promise<void> {
    const verdicts = [...this.#owed].flatMap((uid) => this.#due(uid, time));
    const triggers = verdicts.flatMap(({ needsRead, link }) => (needsRead && link ? link.trigger : []));
    for (const trigger of uniqueBy(triggers, addressOf)) await this.#read(nameOf(trigger), time);

    const scopes = verdicts.flatMap((verdict) =>
      verdict.needsList ? listsFor(this.#state.tables, verdict) : [],
    );
    const kindsIn = new Map<string, Kind[]>();
    for (const { namespace, kind } of scopes) addTo(kindsIn, namespace, kind);
    for (const [namespace, kinds] of kindsIn) this.#list(namespace, [...new Set(kinds)], time);
  }

  async #read(name: ObjectName, time: Instant): Promise<void> {
    const unseenUids = await this.#yetToBeSeen(name, time);
    const holder = objectNamed(this.#state.tables, name);
    const foundUid = holder?.goneAt === null ? holder.uid : (unseenUids[0] ?? null);
    const read = {
      type: 'read',
      ...name,
      basis: this.#state.position,
      startedAt: time,
      failure: null,
    } as const;
    if (name.name === '') this.#state.add({ ...read, result: 'listed', foundUid: null, unseenUids }, time);
    else
      this.#state.add({ ...read, result: foundUid ? 'present' : 'absent', foundUid, unseenUids: [] }, time);
  }

  /** Repeats the last real list of each kind, if there was one. */
  #list(namespace: string, kinds: readonly Kind[], time: Instant): void {
    const { tables } = this.#state;
    const lists = kinds.map((kind) => {
      // Here the log is all that there is, so it lacks nothing.
      if (namespaceOfUnrecorded(namespace) !== undefined) return { kind, members: [], failure: null };
      if (!coverageOf(tables, { kind, namespace })) this.unlisted.add(kind);
      const members = tables.rows('lists', namespace).find((row) => row.kind === kind)?.members ?? [];
      return { kind, members, failure: null };
    });
    this.#state.add({ type: 'listed', namespace, startedAt: time, lists }, time);
  }

  /** A live read finds what a slower watch has yet to show. Here the rest of the log tells. */
  async #yetToBeSeen({ kind, namespace, name }: ObjectName, time: Instant): Promise<string[]> {
    const where = {
      kind,
      namespace,
      name: name || undefined,
      createdAt: { atMost: time },
      firstSeenAt: { atLeast: time },
    };
    const objects: Row<'objects'>[] = await this.#store.read((snapshot) =>
      snapshot.select('objects', { where, orderBy: 'firstSeenAt' }),
    );
    return objects.flatMap(({ uid }) => (rowOf(this.#state.tables, 'objects', uid) ? [] : uid));
  }

  #delete(time: Instant): void {
    const { tables } = this.#state;
    for (const uid of this.#owed) {
      const verdict = this.#due(uid, time).find(({ action }) => action === 'delete');
      const decision = verdict && verdictOn(tables, uid, verdict.rule)?.decision;
      if (verdict && decision) this.#state.delete(verdict, decision, time);
    }
  }
}

function needsWorker({ action, needsRead, needsList }: Verdict): boolean {
  return action === 'delete' || (action === 'wait' && (needsRead || needsList));
}
