import { resolve } from 'node:path';
import { startApi } from '@sexton/api';
import { systemClock } from '@sexton/host';
import { onTestFinished } from 'vitest';

/** Serves the console on a store in this process. The time is the clock's, and waits are real. */
export async function serveLog(store, clock = systemClock): Promise<string> {
  const api = await startApi({
    ...{ host: '127.0.0.1', port: 0, store, logger: console },
    clock: { now: () => clock.now(), sleep: systemClock.sleep },
    servesQueries: true,
    consoleDir: resolve('dist/console'),
  });
  onTestFinished(() => api.close());
  return api.url;
}
