import type { Failure } from '@sexton/model';
import type { Clock } from '../ports/runtime.ts';

/** One object's `Retry-After` is honoured in full. The whole process stands back for less. */
const MAX_PAUSE_MS = 60_000;

/** Requests that are due within this long of each other may leave together. */
const BURST_MS = 50;

/** Spaces out one process's reads and writes evenly. */
export class RateLimiter {
  /** How many requests may share a turn. */
  readonly burst: number;
  readonly #clock: Clock;
  readonly #intervalMs: number;
  #nextSlotMs = 0;
  #pausedUntilMs = 0;

  constructor(clock: Clock, requestsPerSecond: number) {
    this.#clock = clock;
    this.#intervalMs = 1000 / requestsPerSecond;
    this.burst = Math.max(1, Math.floor(BURST_MS / this.#intervalMs));
  }

  /** Waits for a turn. False if the signal aborted first. */
  async turn(signal: AbortSignal, requests = 1): Promise<boolean> {
    let slotMs: number;
    do {
      slotMs = Math.max(this.#nowMs(), this.#nextSlotMs, this.#pausedUntilMs);
      this.#nextSlotMs = slotMs + requests * this.#intervalMs;
      const waitMs = slotMs - this.#nowMs();
      if (waitMs >= 1) await this.#clock.sleep(waitMs, signal);
    } while (slotMs < this.#pausedUntilMs && !signal.aborted);
    return !signal.aborted;
  }

  /** A server that is shedding load is asking every request to wait, not just the one it refused. */
  slowDownAfter({ reason, retryAfterMs = 0 }: Failure): void {
    if (reason !== 'throttled') return;
    this.#pausedUntilMs = Math.max(this.#pausedUntilMs, this.#nowMs() + Math.min(retryAfterMs, MAX_PAUSE_MS));
  }

  get isSlowedDown(): boolean {
    return this.#nowMs() < this.#pausedUntilMs;
  }

  #nowMs(): number {
    return Date.parse(this.#clock.now());
  }
}
