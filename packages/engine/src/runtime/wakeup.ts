import type { Clock } from '../ports/runtime.ts';

/** Lets one loop sleep until there is news. News that came while it worked is not lost. */
export class Wakeup {
  readonly #clock: Clock;
  #pending = false;
  #interrupt: AbortController | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  readonly notify = (): void => {
    this.#pending = true;
    this.#interrupt?.abort(null);
  };

  async wait(atMostMs: number, signal: AbortSignal): Promise<void> {
    if (!this.#pending && !signal.aborted) {
      this.#interrupt = new AbortController();
      signal.addEventListener('abort', this.notify);
      await this.#clock.sleep(atMostMs, this.#interrupt.signal);
      signal.removeEventListener('abort', this.notify);
    }
    this.#pending = false;
  }
}
