import { elapsedMs, type Instant } from '@sexton/model';
import type { Clock } from '../ports/runtime.ts';

/** Each request in flight takes a connection, and opening one costs both sides more than several requests do. */
const MAX_IN_FLIGHT = 32;
/** Well within an attempt's deadline. */
const MAX_WAIT_MS = 500;

/** Limits how many requests are in flight. One that has waited too long goes anyway, so slow replies cannot make it miss its deadline. */
export class SendWindow {
  readonly #clock: Clock;
  readonly #waiting: { readonly since: Instant; start(): void }[] = [];
  #inFlight = 0;
  #timer: AbortController | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async run<T>(send: (hasWaited: boolean) => Promise<T>): Promise<T> {
    const isFull = this.#inFlight >= MAX_IN_FLIGHT;
    if (!isFull) this.#inFlight += 1;
    else
      await new Promise<void>((start) => {
        this.#waiting.push({ since: this.#clock.now(), start });
        if (!this.#timer) void this.#startOverdue();
      });
    try {
      return await send(isFull);
    } finally {
      this.#inFlight -= 1;
      if (this.#inFlight < MAX_IN_FLIGHT) this.#startNext();
    }
  }

  #startNext(): void {
    const next = this.#waiting.shift();
    if (!next) return;
    this.#inFlight += 1;
    next.start();
    if (this.#waiting.length > 0) return;
    this.#timer?.abort(null);
    this.#timer = undefined;
  }

  async #startOverdue(): Promise<void> {
    this.#timer = new AbortController();
    for (const { signal } = this.#timer; !signal.aborted; ) {
      const [first] = this.#waiting;
      const now = this.#clock.now();
      const waitMs = MAX_WAIT_MS - elapsedMs(first?.since ?? now, now);
      if (waitMs > 0) await this.#clock.sleep(Math.min(waitMs, MAX_WAIT_MS), signal);
      if (this.#waiting[0] === first && !signal.aborted) this.#startNext();
    }
  }
}
