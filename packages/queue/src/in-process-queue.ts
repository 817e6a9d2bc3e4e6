import type { Consumer, Queue } from '@sexton/engine';

/** Jobs past this are dropped. The sweep offers them again once there is room. */
const MAX_WAITING_JOBS = 100_000;

/**
 * The queue of a process that is both planner and worker, and where any other worker keeps the decisions that it
 * has taken from Redis. It is lost with the process, harmlessly.
 */
export class InProcessQueue implements Queue {
  readonly #waiting = new Set<number>();
  readonly #running = new Set<number>();
  readonly #consumers = new Set<() => void>();
  readonly #onEmpty: (() => void)[] = [];

  async enqueue(decisions: readonly number[]): Promise<void> {
    for (const decision of decisions) {
      if (!this.#running.has(decision) && this.#waiting.size < MAX_WAITING_JOBS) this.#waiting.add(decision);
    }
    for (const takeJobs of this.#consumers) takeJobs();
  }

  consume(concurrency: number, handle: (decision: number) => Promise<void>): Consumer {
    const inFlight = new Set<Promise<void>>();
    const takeJobs = (): void => {
      for (const decision of this.#waiting) {
        if (inFlight.size >= concurrency || !this.#consumers.has(takeJobs)) return;
        this.#waiting.delete(decision);
        this.#running.add(decision);
        const finish = (): void => {
          inFlight.delete(job);
          this.#running.delete(decision);
          takeJobs();
        };
        const job: Promise<void> = Promise.resolve(decision).then(handle).then(finish, finish);
        inFlight.add(job);
      }
      this.#announceEmpty();
    };
    this.#consumers.add(takeJobs);
    takeJobs();
    return {
      stop: async () => {
        this.#consumers.delete(takeJobs);
        await Promise.all(inFlight);
      },
    };
  }

  /** Resolves once no decision is waiting. Some may still be running. */
  async untilEmpty(): Promise<void> {
    if (this.#waiting.size > 0) await new Promise<void>((resolve) => this.#onEmpty.push(resolve));
  }

  async close(): Promise<void> {
    this.#waiting.clear();
    this.#announceEmpty();
  }

  #announceEmpty(): void {
    for (const resolve of this.#onEmpty.splice(0)) resolve();
  }
}
