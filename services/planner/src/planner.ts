import { controllersWith, recordedAmong } from '@sexton/controllers';
import {
  type Cluster,
  type ControllerCode,
  isOutage,
  lead,
  type PlannerContext,
  type Queue,
  type RateLimiter,
  type Runtime,
  Stepper,
  type Store,
  Sweep,
  TaskGroup,
  type Term,
  Wakeup,
} from '@sexton/engine';
import { opensWithRead } from '@sexton/guards';
import { elapsedMs, isDecisionOf, isToAct } from '@sexton/model';
import { rowOf } from '@sexton/state';
import { AwaitingVerdicts } from './awaiting-verdicts.ts';
import { ClockSkewCheck } from './clock-skew-check.ts';
import { Confirmer } from './confirmer.ts';
import { runLister } from './lister.ts';
import { type NotifySettings, runNotifier } from './notifications/notifier.ts';
import { WatcherMonitor } from './watcher-monitor.ts';

const SWEEP_INTERVAL_MS = 1000;
/** While the log is busy with what needs no decision, steps come this far apart, and each reads more. */
const CHURN = { afterSteps: 4, withinMs: 200, pauseMs: 100 };
/** The sweep hands out the rest. */
const MAX_WAVE = 10_000;

export interface PlannerPorts {
  readonly store: Store;
  readonly queue: Queue;
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  readonly runtime: Runtime;
  /** The users' controllers. */
  readonly code?: readonly ControllerCode[];
  readonly notify?: NotifySettings;
}

/** Decides, confirms and hands out work, or stands by while another process does, until the signal aborts. */
export function runPlanner(ports: PlannerPorts, signal: AbortSignal): Promise<void> {
  const { store, cluster, rateLimiter, runtime, queue, code = [], notify = { receivers: [] } } = ports;
  const controllers = controllersWith(recordedAmong(code));
  const serve = (term: Term, stop: AbortSignal): Promise<void> =>
    plan({ ...runtime, store, cluster, rateLimiter, term, controllers }, queue, notify, stop);
  return lead(store, runtime, { role: 'planner', serve }, signal);
}

async function plan(
  context: PlannerContext,
  queue: Queue,
  notify: NotifySettings,
  stop: AbortSignal,
): Promise<void> {
  const { store, term, clock, logger } = context;
  const settledBasis = await term.append((log) => rowOf(log.view, 'leaders', 'planner')?.settledBasis ?? 0);
  const stepper = new Stepper(context, settledBasis);
  const awaitingRead = new AwaitingVerdicts(clock, 'needsRead');
  const awaitingList = new AwaitingVerdicts(clock, 'needsList');
  const clockSkewCheck = new ClockSkewCheck(context);
  const sweep = new Sweep(context);
  const watcherMonitor = new WatcherMonitor(context);
  const appended = new Wakeup(clock);
  const gateOpened = new Wakeup(clock);

  // Deciding goes on while the queue is away. The sweep hands the work out when it is back.
  const handOut = async (decisions: readonly number[]): Promise<void> => {
    if (decisions.length === 0) return;
    await queue.enqueue(decisions).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      logger.warn({ cause: error.message }, 'Cannot enqueue work. It stays owed.');
    });
  };

  const tasks = new TaskGroup(stop);
  const confirmer = new Confirmer(context, awaitingRead, tasks);
  const stopListening = store.onAppend(() => {
    appended.notify();
    for (const { idleBackoff } of [awaitingRead, awaitingList, sweep, watcherMonitor]) idleBackoff.reset();
  });
  tasks.spawn(async (signal) => {
    // No worker may start on a wave before all of it has been counted against the budget.
    const wave = new Map<string, number>();
    let emptySteps = 0;
    while (!signal.aborted) {
      const { decisions, reads, idleUntil } = await stepper.step();
      const writes: number[] = [];
      for (const [position, decision] of decisions) {
        if (!isToAct(decision)) continue;
        if (decision.action !== 'delete') writes.push(position);
        // An expiry waits for a look at the API server's clock, and the sweep hands it out after that.
        else if (decision.reason !== 'expired' && wave.size < MAX_WAVE)
          wave.set(decision.target.uid, position);
      }
      const verdicts = [...decisions.values()].filter((decision) => isDecisionOf(decision, 'cleanup'));
      await handOut(writes);
      if (verdicts.some(({ needsRead }) => needsRead)) awaitingRead.notify();
      if (verdicts.some(({ needsList }) => needsList)) awaitingList.notify();
      if (verdicts.some(({ action, reason }) => action === 'delete' && reason === 'expired'))
        clockSkewCheck.demand();
      if (reads.length > 0) await confirmer.confirmNow(reads);
      if (!idleUntil) continue;
      await handOut([...wave.values()]);
      wave.clear();
      const idleAt = clock.now();
      await appended.wait(elapsedMs(idleAt, idleUntil), signal);
      const isChurn =
        verdicts.length + writes.length === 0 && elapsedMs(idleAt, clock.now()) < CHURN.withinMs;
      emptySteps = isChurn ? emptySteps + 1 : 0;
      if (emptySteps > CHURN.afterSteps) await clock.sleep(CHURN.pauseMs, signal);
    }
  });
  tasks.spawn(() => confirmer.run());
  tasks.spawn((signal) => runNotifier(context, notify, signal));
  tasks.spawn((signal) => runLister(context, awaitingList, signal));
  tasks.spawn((signal) => clockSkewCheck.run(signal, gateOpened.notify));
  tasks.spawn(async (signal) => {
    for (; !signal.aborted; await clock.sleep(SWEEP_INTERVAL_MS, signal)) await watcherMonitor.check();
  });
  tasks.spawn(async (signal) => {
    for (; !signal.aborted; await gateOpened.wait(SWEEP_INTERVAL_MS, signal)) {
      const owed = await sweep.run();
      if (owed.some(({ gate }) => gate?.reason === 'clock-unchecked')) clockSkewCheck.demand();
      await handOut(owed.flatMap(({ decision, gate }) => (gate && !opensWithRead(gate) ? [] : decision)));
    }
  });
  await tasks.join().finally(stopListening);
}
