import { elapsedMs, type Instant } from '@sexton/model';
import type { Clock } from '../ports/runtime.ts';

/** News of an append can be lost. */
const LONGEST_MS = 10_000;

/** Spares a poll its queries for as long as it last found nothing, and the log has not moved since. */
export class IdleBackoff {
  readonly #clock: Clock;
  #hasNews = true;
  #emptyAt: Instant | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  readonly reset = (): void => {
    this.#hasNews = true;
  };

  /** A poll that is due counts as having found something, until it says otherwise. */
  isPollDue(): boolean {
    if (!this.#hasNews && this.#emptyAt && elapsedMs(this.#emptyAt, this.#clock.now()) < LONGEST_MS)
      return false;
    [this.#hasNews, this.#emptyAt] = [false, undefined];
    return true;
  }

  foundNothing(): void {
    this.#emptyAt = this.#clock.now();
  }
}
