import { setMaxListeners } from 'node:events';
import type { Failure } from '@sexton/model';
import type { Clock } from '../ports/runtime.ts';

/** One object's `Retry-After` is honoured in full. The whole process stands back for less. */
const MAX_PAUSE_MS = 60_000;

export interface Pace {
  /** Requests that are due within this long of each other may leave together. */
  readonly burstMs: number;
  /** So many seconds' worth of requests go without waiting, unless the server throttles one first. */
  readonly unpacedSeconds: number;
}

const SERVICE_PACE: Pace = { burstMs: 50, unpacedSeconds: 0 };
/** A person is waiting, so the first requests go at the server's own pace, as all of kubectl's do. */
export const COMMAND_PACE: Pace = { burstMs: 125, unpacedSeconds: 2 };

export interface TurnOptions {
  readonly requests?: number;
  /** For a request that others wait for, such as a read that opens a gate. It goes ahead of them, at the same rate. */
  readonly isUrgent?: boolean;
}

interface Waiter {
  readonly isUrgent: boolean;
  /** Called when it is first in line. */
  wake(): void;
}

/** Spaces out one process's reads and writes evenly. */
export class RateLimiter {
  /** How many requests may share a turn. */
  readonly burst: number;
  readonly #clock: Clock;
  readonly #intervalMs: number;
  /** The first is sleeping until its slot. */
  readonly #line: Waiter[] = [];
  #nextSlotMs = 0;
  #pausedUntilMs = 0;
  #unpaced: number;

  constructor(clock: Clock, requestsPerSecond: number, { burstMs, unpacedSeconds }: Pace = SERVICE_PACE) {
    this.#clock = clock;
    this.#intervalMs = 1000 / requestsPerSecond;
    this.burst = Math.max(1, Math.floor(burstMs / this.#intervalMs));
    this.#unpaced = unpacedSeconds * requestsPerSecond;
  }

  /** Waits for a turn. False if the signal aborted first. */
  async turn(signal: AbortSignal, { requests = 1, isUrgent = false }: TurnOptions = {}): Promise<boolean> {
    if (signal.aborted) return false;
    this.#unpaced -= requests;
    if (this.#unpaced >= 0) return true;
    const askedAtMs = this.#nowMs();
    const waiter: Waiter = { isUrgent, wake: () => {} };
    const place = isUrgent ? this.#line.findIndex((each, index) => index > 0 && !each.isUrgent) : -1;
    this.#line.splice(place < 0 ? this.#line.length : place, 0, waiter);
    if (this.#line[0] !== waiter) await untilWoken(waiter, signal);
    // A slot counts from when it was asked for, so that a timer that fires late does not lower the rate.
    for (let slotMs = -1; slotMs < this.#pausedUntilMs && !signal.aborted; ) {
      slotMs = Math.max(askedAtMs, this.#nextSlotMs, this.#pausedUntilMs);
      this.#nextSlotMs = slotMs + requests * this.#intervalMs;
      const waitMs = slotMs - this.#nowMs();
      if (waitMs >= 1) await this.#clock.sleep(waitMs, signal);
    }
    const index = this.#line.indexOf(waiter);
    this.#line.splice(index, 1);
    if (index === 0) this.#line[0]?.wake();
    return !signal.aborted;
  }

  /** Gives back the part of a turn in which no request was sent, as far as that still lies ahead. */
  giveBack(requests: number): void {
    this.#nextSlotMs -= Math.max(0, Math.min(requests * this.#intervalMs, this.#nextSlotMs - this.#nowMs()));
  }

  /** A server that is shedding load is asking every request to wait, not just the one it refused. */
  slowDownAfter({ reason, retryAfterMs = 0 }: Failure): void {
    if (reason !== 'throttled') return;
    this.#unpaced = 0;
    this.#pausedUntilMs = Math.max(this.#pausedUntilMs, this.#nowMs() + Math.min(retryAfterMs, MAX_PAUSE_MS));
  }

  get isSlowedDown(): boolean {
    return this.slowedDownForMs > 0;
  }

  get slowedDownForMs(): number {
    return Math.max(0, this.#pausedUntilMs - this.#nowMs());
  }

  #nowMs(): number {
    return Date.parse(this.#clock.now());
  }
}

function untilWoken(waiter: Waiter, signal: AbortSignal): Promise<void> {
  setMaxListeners(0, signal);
  return new Promise((resolve) => {
    waiter.wake = () => {
      signal.removeEventListener('abort', waiter.wake);
      resolve();
    };
    signal.addEventListener('abort', waiter.wake);
  });
}
