import { decide } from '@sexton/controllers';
import { type Clock, IdleBackoff, type Snapshot, Wakeup } from '@sexton/engine';
import type { Instant, Verdict } from '@sexton/model';
import type { Row, View } from '@sexton/state';

const VERDICTS_PER_ROUND = 200;
const POLL_MS = 1000;

/** Finds the verdicts that need a live read, or a live list, and lets a loop sleep while there are none. */
export class AwaitingVerdicts {
  readonly idleBackoff: IdleBackoff;
  readonly #need: 'needsRead' | 'needsList';
  readonly #wakeup: Wakeup;
  /** Held verdicts are gone through in turn, so that none starves behind others that keep failing. */
  #heldAfter = 0;

  constructor(clock: Clock, need: 'needsRead' | 'needsList') {
    this.idleBackoff = new IdleBackoff(clock);
    this.#need = need;
    this.#wakeup = new Wakeup(clock);
  }

  get isAtFirstHeld(): boolean {
    return this.#heldAfter === 0;
  }

  notify(): void {
    this.idleBackoff.reset();
    this.#wakeup.notify();
  }

  wait(signal: AbortSignal): Promise<void> {
    return this.#wakeup.wait(POLL_MS, signal);
  }

  async rows(snapshot: Snapshot, action: 'wait' | 'hold'): Promise<Row<'verdicts'>[]> {
    const where = {
      [this.#need]: true,
      action,
      decision: { above: action === 'hold' ? this.#heldAfter : 0 },
    };
    const rows = await snapshot.select('verdicts', { where, orderBy: 'decision', limit: VERDICTS_PER_ROUND });
    if (action === 'hold') this.#heldAfter = rows[VERDICTS_PER_ROUND - 1]?.decision ?? 0;
    return rows;
  }

  /** A row may be older than a read that has already answered it, so it is decided on again. */
  stillAwaiting(view: View, { uid, rule, action }: Row<'verdicts'>, now: Instant): Verdict | undefined {
    return decide(view, uid, now).find(
      (each) => each.rule === rule && each.action === action && each[this.#need],
    );
  }
}
