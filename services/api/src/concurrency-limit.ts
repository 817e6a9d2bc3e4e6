import pLimit from 'p-limit';
import { HttpError } from './http-error.ts';

/** Runs at most `max` tasks at once. One more is refused with a 429, and is not queued. */
export function concurrencyLimit(max: number, what: string): <T>(task: () => Promise<T>) => Promise<T> {
  const limit = pLimit(max);
  const message = `This server is at its limit of ${max} ${what} at once. Try again when one is done.`;
  return async (task) => {
    if (limit.activeCount + limit.pendingCount >= max) throw new HttpError(429, 'busy', message);
    return limit(task);
  };
}
