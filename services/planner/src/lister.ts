import { decide } from '@sexton/controllers';
import {
  areNews,
  IdleBackoff,
  listLive,
  type ReadPorts,
  recordLists,
  type Snapshot,
  type Term,
  Wakeup,
} from '@sexton/engine';
import { type ListScope, listsFor } from '@sexton/guards';
import { elapsedMs, type Instant } from '@sexton/model';

const VERDICTS_PER_ROUND = 200;
const POLL_MS = 1000;
/** No watch would tell of a change in a kind that is only listed, so what holds an object is listed again. */
const RELIST_HELD_MS = 10_000;

/** Makes the live lists that blast radii wait for: one for each kind and namespace, however many need it. */
export class Lister {
  readonly idleBackoff: IdleBackoff;
  readonly #ports: ReadPorts;
  readonly #term: Term;
  readonly #wakeup: Wakeup;
  #relistedAt: Instant;
  #heldAfter = 0;

  constructor(ports: ReadPorts, term: Term) {
    this.idleBackoff = new IdleBackoff(ports.clock);
    this.#ports = ports;
    this.#term = term;
    this.#wakeup = new Wakeup(ports.clock);
    this.#relistedAt = ports.clock.now();
  }

  nudge(): void {
    this.idleBackoff.reset();
    this.#wakeup.notify();
  }

  async run(signal: AbortSignal): Promise<void> {
    const { store, clock } = this.#ports;
    for (; !signal.aborted; await this.#wakeup.wait(POLL_MS, signal)) {
      const awaited = this.idleBackoff.isPollDue()
        ? await store.read((snapshot) => this.#scopes(snapshot, 'wait'))
        : [];
      for await (const lists of listLive(this.#ports, awaited, signal))
        await this.#term.append((log) => recordLists(log, lists));
      if (awaited.length > 0) this.nudge();

      if (elapsedMs(this.#relistedAt, clock.now()) < RELIST_HELD_MS) continue;
      const holding = await store.read((snapshot) => this.#scopes(snapshot, 'hold'));
      for await (const lists of listLive(this.#ports, holding, signal))
        await this.#term.append((log) => areNews(log.view, lists) && recordLists(log, lists));
      this.#relistedAt = clock.now();
    }
  }

  async #scopes(snapshot: Snapshot, action: 'wait' | 'hold'): Promise<ListScope[]> {
    const rows = await snapshot.select('verdicts', {
      where: { needsList: true, action, decision: { above: action === 'hold' ? this.#heldAfter : 0 } },
      orderBy: 'decision',
      limit: VERDICTS_PER_ROUND,
    });
    if (action === 'wait' && rows.length === 0) this.idleBackoff.foundNothing();
    if (action === 'hold')
      this.#heldAfter = rows.length < VERDICTS_PER_ROUND ? 0 : (rows.at(-1)?.decision ?? 0);
    const now = this.#ports.clock.now();
    return snapshot.evaluate((view) =>
      rows.flatMap(({ uid, rule }) => {
        // The row may be older than a list that has already answered it.
        const verdict = decide(view, uid, now).find((each) => each.rule === rule);
        return verdict?.needsList && verdict.action === action ? listsFor(view, verdict) : [];
      }),
    );
  }
}
