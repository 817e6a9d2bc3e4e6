export interface BackoffPolicy {
  readonly firstMs: number;
  readonly capMs: number;
}

export const WORKER_BACKOFF: BackoffPolicy = { firstMs: 1000, capMs: 300_000 };
/** A person is waiting for a command, so it tries again sooner. */
export const COMMAND_BACKOFF: BackoffPolicy = { firstMs: 500, capMs: 10_000 };

/** A server can ask for any wait. Past this one, Sexton asks again and is told again. */
const MAX_RETRY_AFTER_MS = 3_600_000;

/**
 * The wait after the given number of failures in a row. It doubles up to the cap, half of it is
 * jitter, and it is never shorter than the server asked for.
 */
export function backoffMs(policy: BackoffPolicy, failures: number, random: number, retryAfterMs = 0): number {
  const ceilingMs = Math.min(policy.capMs, policy.firstMs * 2 ** Math.max(0, failures - 1));
  const floorMs = Math.max(ceilingMs / 2, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
  return Math.ceil(floorMs + (random * ceilingMs) / 2);
}
