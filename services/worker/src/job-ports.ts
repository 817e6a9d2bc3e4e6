import {
  type Appender,
  type Cluster,
  isOutage,
  type RateLimiter,
  type Runtime,
  type Store,
} from '@sexton/engine';

const OUTCOME_RETRY_MS = 500;

export interface JobPorts {
  readonly store: Store;
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  readonly runtime: Runtime;
}

/** A reply exists only in this process, so it is worth waiting out an outage to record it. */
export async function appendPatiently(
  { store, runtime }: JobPorts,
  work: (log: Appender) => void,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    try {
      return await store.append(work);
    } catch (error) {
      if (!isOutage(error) || signal.aborted) throw error;
      await runtime.clock.sleep(OUTCOME_RETRY_MS, signal);
    }
  }
}
