import { setMaxListeners } from 'node:events';

/** Tasks that end together: when one throws, or a parent signal aborts, all are told to stop. */
export class TaskGroup {
  readonly #controller = new AbortController();
  readonly #parents: readonly AbortSignal[];
  readonly #running = new Set<Promise<void>>();
  readonly #errors: unknown[] = [];

  constructor(...parents: AbortSignal[]) {
    this.#parents = parents;
    setMaxListeners(0, this.signal);
    for (const parent of parents) parent.addEventListener('abort', this.stop);
    if (parents.some(({ aborted }) => aborted)) this.stop();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  readonly stop = (): void => {
    for (const parent of this.#parents) parent.removeEventListener('abort', this.stop);
    this.#controller.abort();
  };

  spawn(task: (signal: AbortSignal) => Promise<void>): void {
    const running = task(this.signal)
      .catch((error: unknown) => {
        this.#errors.push(error);
        this.stop();
      })
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  /** Waits for every task, and throws what the first to fail threw. */
  async join(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
    this.stop();
    if (this.#errors.length > 0) throw this.#errors[0];
  }
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}
