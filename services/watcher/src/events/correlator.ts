import { elapsedMs, type Identity, type Instant } from '@sexton/model';
import { LRUCache } from 'lru-cache';

/* The figures are those of client-go's recorder. */
const REMEMBERED = { max: 4096 };
const SPAM = { burst: 25, refillEveryMs: 300_000 };
const SIMILAR = { max: 10, withinMs: 600_000 };

export interface Report {
  readonly about: Identity;
  readonly type: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
}

/** One Event in the cluster, which stands for every report that is the same. */
export interface Series {
  count: number;
  message: string;
  readonly firstAt: Instant;
  /** The Event as it was last written. */
  written?: { readonly name: string; readonly uid: string; readonly resourceVersion: string } | undefined;
}

/** Counts reports that repeat, combines those that are alike, and drops what is too much for one object. */
export class Correlator {
  readonly #series = new LRUCache<string, Series>(REMEMBERED);
  readonly #similar = new LRUCache<string, { messages: Set<string>; lastAt: Instant }>(REMEMBERED);
  readonly #buckets = new LRUCache<string, { tokens: number; at: Instant }>(REMEMBERED);

  /** The Event to write; null if none is to be. A report that is dropped is still counted. */
  take({ about, type, reason, message }: Report, now: Instant): Series | null {
    const group = `${about.uid}/${type}/${reason}`;
    const known = this.#similar.get(group);
    const messages =
      known && elapsedMs(known.lastAt, now) <= SIMILAR.withinMs ? known.messages : new Set<string>();
    this.#similar.set(group, { messages, lastAt: now });
    const isCombined = messages.size >= SIMILAR.max - 1 && !messages.has(message);
    if (!isCombined) messages.add(message);

    const key = isCombined ? group : `${group}/${message}`;
    const series = this.#series.get(key) ?? { count: 0, message, firstAt: now };
    this.#series.set(key, series);
    series.count += 1;
    series.message = isCombined ? `(combined from similar events): ${message}` : message;
    return this.#mayWrite(about.uid, now) ? series : null;
  }

  #mayWrite(uid: string, now: Instant): boolean {
    const { tokens: before = SPAM.burst, at = now } = this.#buckets.get(uid) ?? {};
    const tokens = Math.min(SPAM.burst, before + elapsedMs(at, now) / SPAM.refillEveryMs);
    this.#buckets.set(uid, { tokens: tokens < 1 ? tokens : tokens - 1, at: now });
    return tokens >= 1;
  }
}
