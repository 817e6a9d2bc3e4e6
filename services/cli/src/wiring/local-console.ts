import { fileURLToPath } from 'node:url';
import { type Api, startApi } from '@sexton/api';
import type { Store } from '@sexton/engine';
import { systemClock } from '@sexton/host';
import { createLogger } from '../text/logger.ts';

/** The build puts the console in a folder beside the command's chunks. */
export const CONSOLE_DIR = fileURLToPath(new URL('./console', import.meta.url));

/** The console and its API, with no token and no engine. */
export function startLocalConsole(store: Store, address: { host: string; port: number }): Promise<Api> {
  return startApi({
    ...address,
    store,
    clock: systemClock,
    logger: createLogger('warn', true),
    servesQueries: true,
    consoleDir: CONSOLE_DIR,
  });
}
