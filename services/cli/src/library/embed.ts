import { TaskGroup } from '@sexton/engine';
import { Problem } from '@sexton/model';
import type { RunOptions } from '@sexton/sdk';
import { openStoreAt } from '@sexton/store';
import { DEFAULT_QPS, DEFAULT_WATCH_TIMEOUT, ROLES, type RunFlags } from '../flags.ts';
import { createLogger } from '../text/logger.ts';
import { serve } from '../wiring/serve.ts';

/** The process belongs to the caller, so this sets no signal handler and no flag of V8's, and never exits. */
export async function embed({ controllers = [], signal, ...options }: RunOptions): Promise<void> {
  const { qps = DEFAULT_QPS, logLevel = 'info', listen } = options;
  if (!(qps > 0)) throw new Problem('input', 'qps must be a number above 0.');
  // As for the flags, an empty list must not quietly mean everything.
  for (const [name, value] of Object.entries(options))
    if (Array.isArray(value) && value.length === 0 && ['watch', 'namespaces'].includes(name))
      throw new Problem('input', `${name} must not be empty.`);
  const { roles = ROLES.filter((role) => role !== 'api' || listen !== undefined) } = options;
  const flags = {
    ...options,
    roles,
    qps,
    logLevel,
    watchTimeout: DEFAULT_WATCH_TIMEOUT,
    output: 'json',
  } as RunFlags;

  const tasks = new TaskGroup(signal ?? new AbortController().signal);
  const onCrash = (problem: Problem): void => tasks.spawn(() => Promise.reject(problem));
  const host = {
    controllers,
    openStore: (location: string) => openStoreAt(location, 'service', { onCrash }),
  };
  tasks.spawn((stop) => serve(flags, host, createLogger(logLevel, false), stop));
  await tasks.join();
}
