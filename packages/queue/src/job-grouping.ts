import { addTo } from '@sexton/model';
import { LRUCache } from 'lru-cache';

/** A job holds decisions from one stretch of the log of this length. */
const POSITIONS_PER_JOB = 128;
const MAX_REMEMBERED = 100_000;

/**
 * Groups decisions into jobs, each named after its first decision. One that is offered again goes into the job
 * that it had before, so that the queue can tell by the name alone that it is still waiting.
 */
export class JobGrouping {
  #jobOf: LRUCache<number, number> | undefined;

  group(decisions: readonly number[]): Map<number, number[]> {
    // The cache allocates its whole size at once, and only a planner needs it.
    this.#jobOf ??= new LRUCache({ max: MAX_REMEMBERED });
    const jobs = new Map<number, number[]>();
    const newJobIn = new Map<number, number>();
    for (const decision of new Set(decisions)) {
      let job = this.#jobOf.get(decision);
      if (job === undefined) {
        const stretch = Math.floor(decision / POSITIONS_PER_JOB);
        job = newJobIn.get(stretch) ?? decision;
        newJobIn.set(stretch, job);
        this.#jobOf.set(decision, job);
      }
      addTo(jobs, job, decision);
    }
    return jobs;
  }
}
