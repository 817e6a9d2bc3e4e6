import {
  type Cluster,
  elapsedMs,
  isOutage,
  lead,
  type Pacer,
  type Queue,
  type Runtime,
  rowOf,
  type Store,
  TaskGroup,
  type Term,
  Wakeup,
} from '@sexton/core';
import { Confirmer } from './confirmer.ts';
import { Lookout } from './lookout.ts';
import { Stepper } from './stepper.ts';
import { Sweep } from './sweep.ts';

const POLL_MS = 1000;
const SWEEP_INTERVAL_MS = 1000;

export interface PlannerPorts {
  readonly store: Store;
  readonly queue: Queue;
  readonly cluster: Cluster;
  readonly pacer: Pacer;
  readonly runtime: Runtime;
}

/** Decides, confirms and hands out work, or stands by while another process does, until the signal aborts. */
export function runPlanner(ports: PlannerPorts, signal: AbortSignal): Promise<void> {
  return lead(
    ports.store,
    ports.runtime,
    { role: 'planner', serve: (term, stop) => plan(ports, term, stop) },
    signal,
  );
}

async function plan(
  { store, queue, cluster, pacer, runtime }: PlannerPorts,
  term: Term,
  stop: AbortSignal,
): Promise<void> {
  const { clock, logger } = runtime;
  const settledBasis = await term.append((log) => rowOf(log.view, 'leaders', 'planner')?.settledBasis ?? 0);
  const stepper = new Stepper(store, term, runtime, settledBasis);
  const confirmer = new Confirmer({ store, cluster, pacer, clock }, term, runtime);
  const sweep = new Sweep(store, term, clock);
  const lookout = new Lookout(store, term, runtime);
  const appended = new Wakeup(clock);

  // Deciding goes on while the queue is away. The sweep hands the work out when it is back.
  const handOut = async (decisions: readonly number[]): Promise<void> => {
    if (decisions.length === 0) return;
    await queue.enqueue(decisions).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      logger.warn({ cause: error.message }, 'Cannot enqueue work. It stays owed.');
    });
  };

  const tasks = new TaskGroup(stop);
  const stopListening = store.onAppend(appended.notify);
  tasks.spawn(async (signal) => {
    while (!signal.aborted) {
      const { deletions, needsRead, idleUntil } = await stepper.step();
      if (needsRead) confirmer.nudge();
      await handOut(deletions);
      if (idleUntil) await appended.wait(Math.min(POLL_MS, elapsedMs(clock.now(), idleUntil)), signal);
    }
  });
  tasks.spawn(() => confirmer.run(tasks));
  tasks.spawn(async (signal) => {
    for (; !signal.aborted; await clock.sleep(SWEEP_INTERVAL_MS, signal)) {
      await lookout.check();
      await handOut(await sweep.run());
    }
  });
  await tasks.join().finally(stopListening);
}
