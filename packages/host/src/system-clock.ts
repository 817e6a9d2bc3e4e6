import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Clock } from '@sexton/engine';

/** Node.js fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => new Date().toISOString(),
  async sleep(durationMs, signal) {
    // Any number of sleeps can share a signal. An abort ends a sleep early, and is not an error.
    if (signal) setMaxListeners(0, signal);
    await setTimeout(Math.min(Math.max(0, durationMs), MAX_TIMER_MS), undefined, { signal }).catch(() => {});
  },
};
