import { batchesOf } from '@sexton/model';
import { LRUCache } from 'lru-cache';
import { packText, unpackText } from '../packed-text.ts';

const ENTRIES_PER_BLOCK = 64;
const MAX_OPEN_BLOCKS = 8;

/** FNV-1a, cut to the 30 bits that V8 keeps without allocating. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index += 1)
    hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}

/** A map of JSON values, compressed in blocks. Outside the blocks it keeps only a hash of each key. */
export class PackedMap<Value> {
  /** A block never changes. An entry in it counts for as long as the hash of its key leads there. */
  readonly #blocks = new Map<number, Uint8Array>();
  readonly #open = new LRUCache<Uint8Array, Map<string, Value>>({
    max: MAX_OPEN_BLOCKS,
    memoMethod: (block) => new Map(JSON.parse(unpackText(block))),
  });

  get(key: string): Value | undefined {
    const block = this.#blocks.get(hashOf(key));
    return block && this.#open.memo(block).get(key);
  }

  delete(key: string): void {
    if (this.get(key) !== undefined) this.#blocks.delete(hashOf(key));
  }

  /** Returns the keys that it took. It refuses the rare key whose hash is in use. */
  addAll(entries: Iterable<readonly [string, Value]>): string[] {
    const taken: string[] = [];
    for (const batch of batchesOf(entries, ENTRIES_PER_BLOCK)) {
      const byHash = new Map(
        batch.map((entry) => [hashOf(entry[0]), entry] as const).filter(([hash]) => !this.#blocks.has(hash)),
      );
      const block = packText(JSON.stringify([...byHash.values()]));
      for (const [hash, [key]] of byHash) {
        this.#blocks.set(hash, block);
        taken.push(key);
      }
    }
    return taken;
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    for (const block of new Set(this.#blocks.values()))
      for (const entry of this.#open.memo(block))
        if (this.#blocks.get(hashOf(entry[0])) === block) yield entry;
  }
}
