import { Refusal } from './refusal.ts';

/** A bound on some work at once. Past it a request is refused, and not queued. */
export class Capacity {
  readonly #most: number;
  readonly #what: string;
  #taken = 0;

  constructor(most: number, what: string) {
    this.#most = most;
    this.#what = what;
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.#taken >= this.#most)
      throw new Refusal(
        429,
        'busy',
        `This server is at its limit of ${this.#most} ${this.#what} at once. Try again when one is done.`,
      );
    this.#taken += 1;
    try {
      return await work();
    } finally {
      this.#taken -= 1;
    }
  }
}
