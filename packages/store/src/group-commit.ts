import type { Work } from './append-batch.ts';

const MAX_WORKS_PER_COMMIT = 256;

type Commit = (works: readonly Work[]) => Promise<PromiseSettledResult<unknown>[]>;

interface Waiting {
  readonly work: Work;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

/**
 * Commits all the appends that arrived while the last commit was in flight, so batches grow with load and
 * no timer delays an idle system. Each caller waits for its own append, which bounds the queue.
 */
export class GroupCommit {
  readonly #commit: Commit;
  readonly #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;

  constructor(commit: Commit) {
    this.#commit = commit;
  }

  submit<T>(work: Work<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ work, resolve, reject });
      this.#draining ??= Promise.resolve().then(() => this.#drain());
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.splice(0, MAX_WORKS_PER_COMMIT);
      try {
        const results = await this.#commit(batch.map(({ work }) => work));
        for (const [index, result] of results.entries()) {
          if (result.status === 'fulfilled') batch[index]?.resolve(result.value);
          else batch[index]?.reject(result.reason);
        }
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.#draining = undefined;
  }
}
