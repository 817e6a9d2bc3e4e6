type Handle<Item, Result> = (
  items: readonly Item[],
) => Promise<PromiseSettledResult<Result | Promise<Result>>[]>;

/** Is told how many items were just handled, and can put off the next batch so that it grows. */
type Pause = (size: number) => Promise<void> | undefined;

interface Waiting<Item, Result> {
  readonly item: Item;
  resolve(value: Result | Promise<Result>): void;
  reject(reason: unknown): void;
}

/**
 * Handles together all the items that arrived while the last batch was being handled, so batches grow with
 * load and no timer delays an idle system. Each caller waits for its own item, which bounds the queue.
 */
export class Batcher<Item, Result> {
  readonly #maxSize: number;
  readonly #handle: Handle<Item, Result>;
  readonly #pause: Pause | undefined;
  readonly #waiting: Waiting<Item, Result>[] = [];
  #draining: Promise<void> | undefined;

  constructor(maxSize: number, handle: Handle<Item, Result>, pause?: Pause) {
    this.#pause = pause;
    this.#maxSize = maxSize;
    this.#handle = handle;
  }

  submit(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ item, resolve, reject });
      this.#draining ??= Promise.resolve().then(() => this.#drain());
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.splice(0, this.#maxSize);
      try {
        const results = await this.#handle(batch.map(({ item }) => item));
        for (const [index, result] of results.entries()) {
          if (result.status === 'fulfilled') batch[index]?.resolve(result.value);
          else batch[index]?.reject(result.reason);
        }
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
      if (this.#pause) await this.#pause(batch.length);
    }
    this.#draining = undefined;
  }
}
