import { type Clock, RateLimiter, type TurnOptions } from '@sexton/engine';
import type { Failure } from '@sexton/model';

/** Kubernetes' own client, by default, allows a burst of twice its rate. */
const UNPACED_SECONDS = 2;
/** Each turn costs a commit, so they come less often than a worker's. */
const TURNS_PER_SECOND = 8;

/**
 * Lets a teardown's first requests go at the server's own pace, as all of `kubectl delete`'s do.
 * The rest keep to the rate, and so does every request once the server has throttled one.
 */
export class TeardownRateLimiter extends RateLimiter {
  override readonly burst: number;
  #unpaced: number;

  constructor(clock: Clock, requestsPerSecond: number) {
    super(clock, requestsPerSecond);
    this.burst = Math.max(1, Math.floor(requestsPerSecond / TURNS_PER_SECOND));
    this.#unpaced = UNPACED_SECONDS * requestsPerSecond;
  }

  override async turn(signal: AbortSignal, options: TurnOptions = {}): Promise<boolean> {
    this.#unpaced -= options.requests ?? 1;
    return this.#unpaced >= 0 ? !signal.aborted : super.turn(signal, options);
  }

  override slowDownAfter(failure: Failure): void {
    if (failure.reason === 'throttled') this.#unpaced = 0;
    super.slowDownAfter(failure);
  }
}
