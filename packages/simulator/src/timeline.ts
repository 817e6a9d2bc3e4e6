import { setMaxListeners } from 'node:events';
import { setImmediate as drainMicrotasks } from 'node:timers/promises';
import type { Clock } from '@sexton/engine';

interface Timer {
  readonly atMs: number;
  fire: (() => void) | null;
}

/** Simulated time. Nothing runs but promises and these timers, so the order of events is fixed. */
export class Timeline {
  nowMs = 0;
  /** Latest first, so that the next timer is popped off the end. */
  readonly #timers: Timer[] = [];
  readonly #startMs: number;

  constructor(start = '2030-01-01T00:00:00Z') {
    this.#startMs = Date.parse(start);
  }

  now(): string {
    return new Date(this.#startMs + this.nowMs).toISOString();
  }

  /** Returns a function that cancels the timer. */
  after(delayMs: number, fire: () => void): () => void {
    const timer: Timer = { atMs: this.nowMs + Math.max(0, Math.ceil(delayMs)), fire };
    this.#timers.splice(this.#timers.findLastIndex(({ atMs }) => atMs > timer.atMs) + 1, 0, timer);
    return () => {
      timer.fire = null;
    };
  }

  async advance(durationMs: number): Promise<void> {
    const endMs = this.nowMs + durationMs;
    await drainMicrotasks();
    for (let timer = this.#timers.at(-1); timer && timer.atMs <= endMs; timer = this.#timers.at(-1)) {
      const { atMs, fire } = timer;
      this.#timers.pop();
      if (!fire) continue;
      this.nowMs = atMs;
      fire();
      await drainMicrotasks();
    }
    this.nowMs = endMs;
  }
}

/** One process's share of time. A crash drops its timers, and a freeze holds them back. */
export class ProcessClock implements Clock {
  readonly #timeline: Timeline;
  isDead = false;
  frozenUntilMs = 0;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  now(): string {
    return this.#timeline.now();
  }

  after(delayMs: number, fire: () => void): () => void {
    let cancel = this.#timeline.after(delayMs, () => {
      const frozenForMs = this.frozenUntilMs - this.#timeline.nowMs;
      if (this.isDead) return;
      if (frozenForMs > 0) cancel = this.after(frozenForMs, fire);
      else fire();
    });
    return () => cancel();
  }

  sleep(durationMs: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      if (signal) setMaxListeners(0, signal);
      const wake = (): void => {
        cancel();
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const cancel = this.after(durationMs, wake);
      signal?.addEventListener('abort', wake);
    });
  }
}
