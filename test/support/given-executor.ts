import { Executor, RateLimiter } from '@sexton/engine';

/** An executor on a `GivenStore`, with a cluster that has only the methods that a test gives it. */
export function executorOn({ store, time: clock }, cluster, requestsPerSecond = 1000): Executor {
  const rateLimiter = new RateLimiter(clock, requestsPerSecond);
  return new Executor({ store, cluster, clock, rateLimiter, random: () => 0 }, cluster);
}

/** The entries of one type in a store, as they are stored. */
export async function entriesIn(store, type) {
  return (await store.records({ type, limit: 1000 })).map(({ data }) => data);
}
