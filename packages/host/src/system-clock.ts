import { setMaxListeners } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Clock } from '@sexton/engine';

/** Node.js fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => new Date().toISOString(),
  async sleep(durationMs, signal) {
    // The shortest timer lasts a millisecond, which is too long for work that only gives others a turn.
    if (durationMs === 0) return setImmediate();
    // Any number of sleeps can share a signal. An abort ends a sleep early, and is not an error.
    if (signal) setMaxListeners(0, signal);
    await setTimeout(Math.min(Math.max(0, durationMs), MAX_TIMER_MS), undefined, { signal }).catch(() => {});
  },
};
