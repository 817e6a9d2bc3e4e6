type Handle<Item, Result> = (
  items: readonly Item[],
) => Promise<PromiseSettledResult<Result | Promise<Result>>[]>;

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
  readonly #waiting: Waiting<Item, Result>[] = [];
  #draining: Promise<void> | undefined;

  constructor(maxSize: number, handle: Handle<Item, Result>) {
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
    }
    this.#draining = undefined;
  }
}
