import {
  describeObject,
  digText,
  type Failure,
  type JsonObject,
  type KindInfo,
  type Target,
} from '@sexton/model';
import { LRUCache } from 'lru-cache';
import type { Cluster } from '../ports/cluster.ts';

/** The values are kept no longer than a wave of copies needs them. */
const KEEP = { max: 50, ttl: 30_000, ttlAutopurge: true };

export type Source = { readonly type: 'source'; readonly object: JsonObject } | Failure;

/** Reads the sources of copies, with their secret values. A version never changes, so all of its copies share one read. */
export class SourceReads {
  readonly #cluster: Cluster;
  readonly #reads = new LRUCache<string, Promise<Source>>(KEEP);

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async read(info: KindInfo, source: Target, epoch: number): Promise<Source> {
    // A cluster that is restored issues its versions a second time.
    const key = `${epoch}/${source.uid}/${source.resourceVersion}`;
    const reading = this.#reads.get(key) ?? this.#readLive(info, source);
    if (!this.#reads.has(key)) this.#reads.set(key, reading);
    const found = await reading;
    if (found.type === 'failed') this.#reads.delete(key);
    return found;
  }

  async #readLive(info: KindInfo, source: Target): Promise<Source> {
    const reply = await this.#cluster.get(info, source);
    const its = `Its source, ${describeObject(source)},`;
    // Whatever became of the read, the write was not sent.
    if (reply.type === 'failed')
      return { ...reply, reason: 'unreachable', message: `${its} cannot be read. ${reply.message}` };
    const isAsRecorded = (field: 'uid' | 'resourceVersion'): boolean =>
      reply.type === 'found' && digText(reply.object, 'metadata', field) === source[field];
    return reply.type === 'found' && isAsRecorded('uid') && isAsRecorded('resourceVersion')
      ? { type: 'source', object: reply.object }
      : { type: 'failed', reason: 'contended', message: `${its} has changed since it was recorded.` };
  }
}
