import { addressOf, type Decision, elapsedMs, type Instant, type ObjectName } from '@sexton/model';
import type { Controller } from '../controller.ts';
import type { RateLimiter } from '../runtime/rate-limiter.ts';

/** A step asks for no more reads than the rate limit lets out in this many bursts. */
const BURSTS_PER_STEP = 5;
/** No wave starts until a step is settled, so a steady stream of reads may put that off only for this long. */
const MAX_UNSETTLED_MS = 500;

export interface Deferred {
  readonly uids: ReadonlySet<string>;
  readonly reads: readonly ObjectName[];
}

/**
 * Chooses the objects whose decisions a step leaves out, because they only wait for a live read. If that is quick,
 * the next step records what came of it, and the log is spared a wait for each. No object is deferred twice in a row.
 */
export class Deferrals {
  readonly #controllers: readonly Controller[];
  readonly #rateLimiter: RateLimiter;
  readonly #waiting = new Set<string>();
  #since: Instant | undefined;

  constructor(controllers: readonly Controller[], rateLimiter: RateLimiter) {
    this.#controllers = controllers;
    this.#rateLimiter = rateLimiter;
  }

  /** `couldSettle` says that the step is settled unless it defers something. */
  choose(due: ReadonlyMap<string, readonly Decision[]>, couldSettle: boolean, time: Instant): Deferred {
    const isOverdue = couldSettle && elapsedMs(this.#since ?? time, time) > MAX_UNSETTLED_MS;
    const room = isOverdue || this.#rateLimiter.isSlowedDown ? 0 : BURSTS_PER_STEP * this.#rateLimiter.burst;
    const [uids, reads] = [new Set<string>(), new Map<string, ObjectName>()];
    for (const [uid, decisions] of due) {
      if (this.#waiting.delete(uid)) continue;
      for (const decision of decisions) {
        const name = this.#awaitedBy(decision);
        if (!name || !(reads.has(addressOf(name)) || reads.size < room)) continue;
        reads.set(addressOf(name), name);
        uids.add(uid);
      }
    }
    for (const uid of uids) this.#waiting.add(uid);
    if (uids.size > 0) this.#since ??= time;
    else if (couldSettle) this.#since = undefined;
    return { uids, reads: [...reads.values()] };
  }

  #awaitedBy(decision: Decision): ObjectName | undefined {
    return this.#controllers
      .find(({ name }) => name === decision.controller)
      ?.planning?.awaitedBy?.(decision);
  }
}
