import { backoffMs, type Failure, isFailure, isTransient } from '@sexton/model';
import pRetry from 'p-retry';
import type { Clock } from '../ports/runtime.ts';

const READ = { tries: 3, firstMs: 400, capMs: 2000 };
/** If a server asks for a longer wait than this, the read fails. */
const MAX_READ_WAIT_MS = 5000;

/** Expected failures are values here, and p-retry tries again only after an error. */
class TryAgain extends Error {}

/**
 * Calls `work` again for as long as `waitMsAfter` gives a time, and returns its last result.
 * It waits on the given clock, which a simulation can stand in for.
 */
export function retry<Result>(
  clock: Clock,
  work: (tries: number) => Promise<Result>,
  waitMsAfter: (result: Result, tries: number) => number | null,
  signal: AbortSignal,
): Promise<Result> {
  const once = async (tries: number): Promise<Result> => {
    const result = await work(tries);
    const waitMs = waitMsAfter(result, tries);
    if (waitMs !== null) await clock.sleep(waitMs, signal);
    if (waitMs === null || signal.aborted) return result;
    throw new TryAgain();
  };
  const shouldRetry = ({ error }: { error: Error }): boolean => error instanceof TryAgain;
  return pRetry(once, { retries: Number.POSITIVE_INFINITY, minTimeout: 0, shouldRetry });
}

/** Makes a read again if it fails for a moment, as the first list of a new CRD's kind can. */
export function retryRead<Reply extends { readonly type: string }>(
  clock: Clock,
  read: () => Promise<Reply | Failure>,
  signal: AbortSignal,
): Promise<Reply | Failure> {
  const waitMsAfter = (reply: Reply | Failure, tries: number): number | null => {
    if (!isFailure(reply) || !isTransient(reply.reason) || tries === READ.tries) return null;
    const waitMs = backoffMs(READ, tries, 0, reply.retryAfterMs);
    return waitMs > MAX_READ_WAIT_MS ? null : waitMs;
  };
  return retry(clock, read, waitMsAfter, signal);
}
