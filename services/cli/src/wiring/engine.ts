import {
  type Cluster,
  type ControllerCode,
  type ExecutorFactory,
  type Queue,
  RateLimiter,
  type Runtime,
  type Store,
  TaskGroup,
  untilAborted,
} from '@sexton/engine';
import { type NotifySettings, runPlanner } from '@sexton/planner';
import { announceSync, runWatcher, type WatcherConfig } from '@sexton/watcher';
import { runWorker } from '@sexton/worker';
import type { Role } from '../flags.ts';

export interface EngineParts {
  readonly roles: readonly Role[];
  readonly config: WatcherConfig;
  readonly qps: number;
  readonly code?: readonly ControllerCode[];
  readonly notify?: NotifySettings;
  readonly cluster: Cluster;
  readonly executorOn: ExecutorFactory;
  readonly store: Store;
  readonly queue: Queue;
  readonly runtime: Runtime;
}

/** Runs the watcher, the planner and the worker, or some of them, until the signal aborts or one fails. */
export async function runEngine(
  { roles, config, qps, executorOn, ...given }: EngineParts,
  signal: AbortSignal,
): Promise<void> {
  const tasks = new TaskGroup(signal);
  const { clock, random } = given.runtime;
  const rateLimiter = new RateLimiter(clock, qps);
  const executor = executorOn({ store: given.store, rateLimiter, clock, random, code: given.code });
  const ports = { ...given, rateLimiter, executor };

  // The log may still hold rules that were taken out of --rules while Sexton was down. Nothing in
  // this process acts until the watcher has replaced them.
  const rulesCurrent = new TaskGroup(tasks.signal);
  if (roles.includes('watcher'))
    tasks.spawn((stop) => runWatcher({ ...ports, onRulesCurrent: rulesCurrent.stop }, config, stop));
  else rulesCurrent.stop();
  await untilAborted(rulesCurrent.signal);

  if (roles.includes('watcher')) tasks.spawn((stop) => announceSync(ports.store, ports.runtime, stop));
  if (roles.includes('planner') && !tasks.signal.aborted) tasks.spawn((stop) => runPlanner(ports, stop));
  if (roles.includes('worker') && !tasks.signal.aborted) tasks.spawn((stop) => runWorker(ports, stop));
  await tasks.join();
}
