import { type EntryOf, type Instant, PASS_INTERVAL_MS, plus } from '@sexton/model';
import type { Scan } from '@sexton/state';
import type { Snapshot } from '../ports/store.ts';
import { Scans } from './scans.ts';

/** About a thousand objects a second, so that it never crowds out real work. */
const CHUNK = { objects: 250, intervalMs: 250 };
const FIRST_PASS_AFTER_MS = 10_000;
/** A pass does not begin while the log grows by this much from one step to the next, unless that goes on for long. */
const BUSY = { records: 100, retryMs: 1000, maxRetries: 60 };

/**
 * Slowly offers every object that a rule could match for deciding again, at moments when the
 * dirty set says that nothing is left to decide. Any decision that comes of it is one that was missed.
 */
export class BackgroundPass {
  readonly #scans = new Scans();
  #putOff: string[] = [];
  #tally: { objects: number; differences: number } | undefined;
  #lastPosition = Number.POSITIVE_INFINITY;
  #retries = 0;
  dueAt: Instant;

  constructor(now: Instant) {
    this.dueAt = plus(now, FIRST_PASS_AFTER_MS);
  }

  async take(snapshot: Snapshot, all: readonly Scan[], time: Instant): Promise<string[]> {
    const isBusy = snapshot.head.position - this.#lastPosition >= BUSY.records;
    this.#lastPosition = snapshot.head.position;
    if (time < this.dueAt) return [];
    if (!this.#tally) {
      this.#retries = isBusy && this.#retries < BUSY.maxRetries ? this.#retries + 1 : 0;
      if (this.#retries > 0) {
        this.dueAt = plus(time, BUSY.retryMs);
        return [];
      }
      this.#tally = { objects: 0, differences: 0 };
      for (const scan of all) this.#scans.add(scan);
    }
    this.dueAt = plus(time, CHUNK.intervalMs);
    if (this.#putOff.length > 0) return this.#putOff.splice(0);
    const uids = await this.#scans.take(snapshot, CHUNK.objects);
    this.#tally.objects += uids.length;
    return uids;
  }

  /** Takes back what a step had no time for. */
  putOff(uids: readonly string[]): void {
    this.#putOff.push(...uids);
  }

  /** Counts what the last chunk turned up, and returns the pass's record if it was the last. */
  report(differences: number, time: Instant): EntryOf<'pass'> | null {
    const tally = this.#tally;
    if (!tally) return null;
    tally.differences += differences;
    if (this.#scans.size + this.#putOff.length > 0) return null;
    this.#tally = undefined;
    this.dueAt = plus(time, PASS_INTERVAL_MS);
    return { type: 'pass', ...tally };
  }
}
