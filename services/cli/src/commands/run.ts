import { untilAborted } from '@sexton/engine';
import { stopSignal, systemClock } from '@sexton/host';
import type { RunFlags } from '../flags.ts';
import { createLogger } from '../text/logger.ts';
import { openStore } from '../wiring/open-store.ts';
import { type Host, serve } from '../wiring/serve.ts';

/** Kubernetes sends SIGKILL 30 seconds after SIGTERM. Unfinished work stays in the log for the next run. */
const DRAIN_MS = 20_000;

export async function run(flags: RunFlags): Promise<number> {
  const signal = stopSignal();
  const logger = createLogger(flags.logLevel, flags.output === 'text' && process.stderr.isTTY === true);
  const host: Host = {
    controllers: flags.controller ?? [],
    openStore: (location) => openStore(location, 'service'),
  };
  const serving = serve(flags, host, logger, signal).catch((error: unknown) =>
    signal.aborted ? undefined : Promise.reject(error),
  );
  const overdue = untilAborted(signal)
    .then(() => systemClock.sleep(DRAIN_MS))
    .then(() => logger.warn({}, 'Stopping with work unfinished. It stays owed.'));
  await Promise.race([serving, overdue]);
  logger.info({}, 'Stopped.');
  return 0;
}
