import type { RecordSource } from '@sexton/engine';
import { decodeRecord, type Entry } from '@sexton/model';

/** Reads the records that jobs name. Those that are asked for while one read is under way share the next. */
export class DecisionReader {
  readonly #log: RecordSource;
  #next: { readonly positions: number[]; readonly entries: Promise<Map<number, Entry>> } | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(log: RecordSource) {
    this.#log = log;
  }

  async entryAt(position: number): Promise<Entry | undefined> {
    if (!this.#next) {
      const positions: number[] = [];
      const entries = this.#last.then(() => this.#read(positions));
      this.#next = { positions, entries };
      this.#last = entries.catch(() => {});
    }
    this.#next.positions.push(position);
    return (await this.#next.entries).get(position);
  }

  async #read(positions: readonly number[]): Promise<Map<number, Entry>> {
    this.#next = undefined;
    const records = await this.#log.records({ positions, limit: positions.length });
    return new Map(records.map((stored) => [stored.position, decodeRecord(stored).entry]));
  }
}
