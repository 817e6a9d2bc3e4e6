import { decide } from '@sexton/controllers';
import type { StoreReader } from '@sexton/engine';
import { listsFor, staleScope } from '@sexton/guards';
import { addressOf, type Instant, type ObjectName, type Verdict } from '@sexton/model';
import { coverageOf, objectNamed, type Row, rowOf } from '@sexton/state';
import type { BacktestState } from './backtest-state.ts';

/** Does the work of the planner and the workers on a backtest's state, with no delay. The log answers what they would have asked the cluster. */
export class BacktestRun {
  /** The last verdict on each object under each rule, unless that is to leave it. */
  readonly standing = new Map<
    string,
    { readonly verdict: Verdict; readonly at: Instant; readonly position: number }
  >();
  /** The kinds that a blast radius needed, and that no watch shows. */
  readonly unlisted = new Set<string>();
  readonly #shadow: BacktestState;
  readonly #store: StoreReader;
  /** The objects whose verdict waits for a read, a list or a request. */
  readonly #owed = new Set<string>();

  constructor(shadow: BacktestState, store: StoreReader) {
    this.#shadow = shadow;
    this.#store = store;
  }

  /** Does all that there is to do at one moment. As in a real run, a wave is counted whole before any of it is deleted. */
  async settle(time: Instant): Promise<void> {
    for (let mark = -1; mark !== this.#shadow.position; ) {
      mark = this.#shadow.position;
      this.#decide(time);
      if (mark !== this.#shadow.position || !this.#isWatched(time)) continue;
      await this.#ask(time);
      if (mark === this.#shadow.position) this.#delete(time);
    }
  }

  #decide(time: Instant): void {
    const shadow = this.#shadow;
    for (const decision of shadow.tables.allChanges(shadow.position, time)) {
      if (decision.controller !== 'cleanup') continue;
      shadow.add(decision, time);
      const { target, rule, action, needsRead, needsList } = decision;
      if (action === 'none') this.standing.delete(`${target.uid}/${rule}`);
      else
        this.standing.set(`${target.uid}/${rule}`, {
          verdict: decision,
          at: time,
          position: shadow.realPosition,
        });
      if (action === 'delete' || (action === 'wait' && (needsRead || needsList))) this.#owed.add(target.uid);
    }
  }

  #isWatched(time: Instant): boolean {
    return this.#owed.size > 0 && !staleScope(this.#shadow.tables, [], time);
  }

  /** What an object's verdicts now call for, where the view is current. */
  #due(uid: string, time: Instant): Verdict[] {
    const { tables } = this.#shadow;
    const verdicts = decide(tables, uid, time).filter(
      ({ action, needsRead, needsList }) =>
        action === 'delete' || (action === 'wait' && (needsRead || needsList)),
    );
    if (verdicts.length === 0) this.#owed.delete(uid);
    return verdicts.filter(({ target, link }) => !staleScope(tables, [target, link?.trigger], time));
  }

  async #ask(time: Instant): Promise<void> {
    const shadow = this.#shadow;
    const verdicts = [...this.#owed].flatMap((uid) => this.#due(uid, time));
    const triggers = new Map(
      verdicts.flatMap(({ needsRead, link }) =>
        needsRead && link ? [[addressOf(link.trigger), link.trigger] as const] : [],
      ),
    );
    for (const { kind, namespace, name } of triggers.values()) {
      const unseenUids = await this.#yetToBeSeen({ kind, namespace, name }, time);
      const holder = objectNamed(shadow.tables, { kind, namespace, name });
      const foundUid = name === '' ? null : holder?.goneAt === null ? holder.uid : (unseenUids[0] ?? null);
      const result = name === '' ? 'listed' : foundUid ? 'present' : 'absent';
      shadow.add(
        {
          type: 'read',
          kind,
          namespace,
          name,
          basis: shadow.position,
          startedAt: time,
          result,
          foundUid,
          unseenUids: name === '' ? unseenUids : [],
          failure: null,
        },
        time,
      );
    }
    const scopes = verdicts.flatMap((verdict) => (verdict.needsList ? listsFor(shadow.tables, verdict) : []));
    for (const namespace of new Set(scopes.map((scope) => scope.namespace))) {
      const lists = [
        ...new Set(scopes.flatMap((scope) => (scope.namespace === namespace ? scope.kind : []))),
      ].map((kind) => {
        if (!coverageOf(shadow.tables, { kind, namespace })) this.unlisted.add(kind);
        return {
          kind,
          members: shadow.tables.rows('lists', namespace).find((row) => row.kind === kind)?.members ?? [],
          failure: null,
        };
      });
      shadow.add({ type: 'listed', namespace, startedAt: time, lists }, time);
    }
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
    return objects.flatMap(({ uid }) => (rowOf(this.#shadow.tables, 'objects', uid) ? [] : uid));
  }

  #delete(time: Instant): void {
    const { tables } = this.#shadow;
    for (const uid of this.#owed) {
      const verdict = this.#due(uid, time).find(({ action }) => action === 'delete');
      const decision = tables.rows('verdicts', uid).find(({ rule }) => rule === verdict?.rule)?.decision;
      if (verdict && decision) this.#shadow.delete(verdict, decision, time);
    }
  }
}
