import type { Runtime, Store } from '@sexton/engine';
import { Problem, plus } from '@sexton/model';
import { prune } from './prune.ts';

/** A pruning reads the whole snapshot, so it waits until it can drop a tenth of what is retained, or a day. */
const SLACK = { share: 0.1, mostMs: 86_400_000 };
const CHECK_INTERVAL_MS = { least: 1000, most: 600_000 };

/** Keeps the log to about one length of time, until the signal aborts. Of several processes, one prunes. */
export async function retain(
  store: Store,
  { clock, logger }: Runtime,
  retainMs: number,
  signal: AbortSignal,
): Promise<void> {
  const slackMs = Math.min(retainMs * SLACK.share, SLACK.mostMs);
  const intervalMs = Math.min(Math.max(slackMs, CHECK_INTERVAL_MS.least), CHECK_INTERVAL_MS.most);
  for (; !signal.aborted; await clock.sleep(intervalMs, signal)) {
    try {
      const before = plus(clock.now(), -retainMs);
      const [oldest] = await store.read(async (snapshot) =>
        snapshot.records({ after: (await snapshot.select('prunings'))[0]?.cut.position, limit: 1 }),
      );
      const lease = oldest && oldest.at < plus(before, -slackMs) ? await store.lease('retention') : null;
      const pruning = lease && (await prune(store, clock, before, null).finally(() => lease.release()));
      if (pruning?.cut) logger.info({ ...pruning, cut: pruning.cut.position }, 'Pruned the log.');
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      logger.warn({ cause: error.message }, 'Cannot prune the log, so it grows.');
    }
  }
}
