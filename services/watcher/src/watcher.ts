import { lead, TaskGroup, type Term } from '@sexton/engine';
import { epochOf } from '@sexton/state';
import type { WatcherConfig } from './config.ts';
import { Supervisor } from './supervisor.ts';
import { EpochEnded, type WatcherPorts } from './watcher-context.ts';

/** Each epoch lists everything again, so a server that keeps contradicting itself is given a rest. */
const PAUSE_BETWEEN_EPOCHS_MS = 1000;

/** Records the cluster, or stands by while another process does, until the signal aborts. */
export function runWatcher(ports: WatcherPorts, config: WatcherConfig, signal: AbortSignal): Promise<void> {
  const { store, runtime, onRulesCurrent } = ports;

  const serve = async (term: Term, stop: AbortSignal): Promise<void> => {
    while (!stop.aborted) {
      const epoch = await store.read((snapshot) => snapshot.evaluate(epochOf));
      const tasks = new TaskGroup(stop);
      tasks.spawn(() => new Supervisor({ ...ports, config, term, epoch, tasks }).run());
      try {
        await tasks.join();
      } catch (error) {
        if (!(error instanceof EpochEnded)) throw error;
        const [start] = await store.records({ type: 'epoch-started', descending: true, limit: 1 });
        runtime.logger.warn(
          { epoch: epoch + 1, cause: start?.data },
          "The cluster's history went back. Listing everything again.",
        );
        await runtime.clock.sleep(PAUSE_BETWEEN_EPOCHS_MS * (1 + runtime.random()), stop);
      }
    }
  };
  return lead(store, runtime, { role: 'watcher', serve, standBy: onRulesCurrent }, signal);
}
