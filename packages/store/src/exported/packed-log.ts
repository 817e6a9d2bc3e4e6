import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { RecordQuery, RecordSource } from '@sexton/engine';
import { addTo, type StoredRecord } from '@sexton/model';

const RECORDS_PER_BLOCK = 64;
const MAX_OPEN_BLOCKS = 64;
const MAX_PAGE_BODY_LENGTH = 16 * 1024 * 1024;

/** A log in memory, compressed in blocks, so that it takes little more room than its file. Internally, records are addressed by index. */
export class PackedLog implements RecordSource {
  readonly #positions: number[] = [];
  readonly #types: string[] = [];
  readonly #bySubject = new Map<string, number[]>();
  readonly #blocks: Buffer[] = [];
  #unpacked: StoredRecord[] = [];
  readonly #open = new Map<number, StoredRecord[]>();

  /** Records must be added in order of position. */
  add(record: StoredRecord): void {
    const { position, type, subject } = record;
    if (subject !== null) addTo(this.#bySubject, subject, this.#positions.length);
    this.#positions.push(position);
    this.#types.push(type);
    if (this.#unpacked.push(record) < RECORDS_PER_BLOCK) return;
    // Copied, so that zlib's larger buffer can be freed.
    this.#blocks.push(Buffer.from(deflateRawSync(JSON.stringify(this.#unpacked), { level: 1 })));
    this.#unpacked = [];
  }

  bodyAt(position: number): string | null {
    const [index] = this.#indexOf(position);
    return index === undefined ? null : (this.#at(index)?.body ?? null);
  }

  async records(query: RecordQuery): Promise<StoredRecord[]> {
    const page: StoredRecord[] = [];
    const subjects = query.subject === undefined ? undefined : new Set<string | null>([query.subject].flat());
    let length = 0;
    for (const index of this.#candidates(query)) {
      if (page.length >= query.limit || length >= MAX_PAGE_BODY_LENGTH) break;
      const record =
        query.type === undefined || this.#types[index] === query.type ? this.#at(index) : undefined;
      if (!record || subjects?.has(record.subject) === false) continue;
      page.push(query.withBodies ? record : { ...record, body: null });
      length += page.at(-1)?.body?.length ?? 0;
    }
    return page;
  }

  *#candidates(query: RecordQuery): Generator<number> {
    const { after = 0, upTo = Number.POSITIVE_INFINITY, positions, subject, descending } = query;
    const [first, end] = [this.#firstAfter(after), this.#firstAfter(upTo)];
    if (!positions && subject === undefined) {
      for (let count = 0; count < end - first; count += 1) yield descending ? end - 1 - count : first + count;
      return;
    }
    const named =
      positions?.flatMap((position) => this.#indexOf(position)) ??
      [subject ?? []].flat().flatMap((uid) => this.#bySubject.get(uid) ?? []);
    const within = [...new Set(named)].filter((index) => index >= first && index < end);
    yield* within.sort((a, b) => (descending ? b - a : a - b));
  }

  /** Empty if the log lacks that record. */
  #indexOf(position: number): number[] {
    const index = this.#firstAfter(position - 1);
    return this.#positions[index] === position ? [index] : [];
  }

  #firstAfter(position: number): number {
    let [low, high] = [0, this.#positions.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#positions[middle] ?? 0) > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  #at(index: number): StoredRecord | undefined {
    const number = Math.floor(index / RECORDS_PER_BLOCK);
    const block = this.#blocks[number];
    if (block && !this.#open.has(number)) {
      if (this.#open.size >= MAX_OPEN_BLOCKS) this.#open.clear();
      this.#open.set(number, JSON.parse(inflateRawSync(block).toString()));
    }
    return (this.#open.get(number) ?? this.#unpacked)[index % RECORDS_PER_BLOCK];
  }
}
