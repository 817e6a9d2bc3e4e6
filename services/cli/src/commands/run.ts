import { inspect } from 'node:util';
import { type Logger, untilAborted } from '@sexton/engine';
import { stopSignal, systemClock } from '@sexton/host';
import { describeStrayError } from '@sexton/loader';
import type { RunFlags } from '../flags.ts';
import { createLogger } from '../text/logger.ts';
import { openStore } from '../wiring/open-store.ts';
import { type Host, serve } from '../wiring/serve.ts';

/** Kubernetes sends SIGKILL 30 seconds after SIGTERM. Unfinished work stays in the log for the next run. */
const DRAIN_MS = 20_000;

export async function run(flags: RunFlags): Promise<number> {
  const signal = stopSignal();
  const logger = createLogger(flags.logLevel, flags.output === 'text' && process.stderr.isTTY === true);
  if (flags.controller) surviveStrayErrors(logger);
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

/** One controller's forgotten `await` must not stop every rule. An error of Sexton's own still ends the process. */
function surviveStrayErrors(logger: Logger): void {
  process.on('uncaughtException', (error) => {
    const stray = describeStrayError(error);
    if (stray) return logger.warn(stray, 'Nothing caught an error in a controller. Is an await missing?');
    process.stderr.write(`${inspect(error)}\n`);
    process.exit(1);
  });
}
