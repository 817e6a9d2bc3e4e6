import { type LeaderRole, Problem } from '@sexton/model';
import { rowOf } from '@sexton/state';
import type { Runtime } from '../ports/runtime.ts';
import type { Appender, Lease, Store } from '../ports/store.ts';
import { TaskGroup } from './task-group.ts';

const CAMPAIGN_INTERVAL_MS = 1000;

/** Another process has been elected since, or this one was given up for lost. */
export class Deposed extends Error {}

/** One stretch of leadership. Its appends land only while the log still names it the leader. */
export interface Term {
  append<T>(work: (log: Appender) => T): Promise<T>;
}

export interface Contender {
  readonly role: LeaderRole;
  /** Called when another process leads. */
  standBy?(): void;
  /** Leads until the signal aborts. The first append of the term records the election. */
  serve(term: Term, signal: AbortSignal): Promise<void>;
}

/** The lease that a leader holds while its term lasts. A candidate that cannot append never gets one. */
export function termLeaseOf(term: number): string {
  return `term:${term}`;
}

/** The lease that a worker holds for as long as it lives. */
export function presenceOf(process: string): string {
  return `process:${process}`;
}

export function isOutage(error: unknown): error is Problem {
  return error instanceof Problem && error.kind === 'unavailable';
}

/**
 * Runs a role in at most one process at a time, until the signal aborts. An outage ends the term,
 * and the next one starts again from what the store holds: a crash and an outage heal the same way.
 */
export async function lead(
  store: Store,
  runtime: Runtime,
  candidate: Contender,
  signal: AbortSignal,
): Promise<void> {
  const { role } = candidate;
  let lastNews = '';
  const tell = (level: 'info' | 'warn', news: string): void => {
    if (news !== lastNews) runtime.logger[level]({ role }, news);
    lastNews = news;
  };

  while (!signal.aborted) {
    try {
      const lease = await store.lease(`leader:${role}`);
      if (lease) {
        await serveTerm(store, candidate, lease, signal, () => tell('info', `Leading as the ${role}.`));
      } else {
        tell('info', `Standing by: another process is the ${role}.`);
        candidate.standBy?.();
      }
    } catch (error) {
      if (error instanceof Deposed) tell('warn', `This process is no longer the ${role}.`);
      else if (isOutage(error)) tell('warn', `${error.message} The ${role} keeps trying.`);
      else throw error;
    }
    await runtime.clock.sleep(CAMPAIGN_INTERVAL_MS * (1 + runtime.random()), signal);
  }
}

async function serveTerm(
  store: Store,
  { role, serve }: Contender,
  lease: Lease,
  signal: AbortSignal,
  onElected: () => void,
): Promise<void> {
  let elected: number | undefined;
  let inOffice: Lease | null = null;
  const term: Term = {
    async append(work) {
      const [position, result] = await store.append((log) => {
        const position = elected ?? log.add({ type: 'leader-elected', role });
        const leader = rowOf(log.view, 'leaders', role);
        if (leader?.term !== position || !leader.active) throw new Deposed();
        return [position, work(log)] as const;
      });
      if (elected !== undefined) return result;
      elected = position;
      inOffice = await store.lease(termLeaseOf(position));
      onElected();
      return result;
    },
  };
  try {
    const tasks = new TaskGroup(signal, lease.lost);
    tasks.spawn((stop) => serve(term, stop));
    await tasks.join();
    if (signal.aborted && elected !== undefined)
      await term.append((log) => log.add({ type: 'leader-resigned', role }));
  } finally {
    for (const held of [inOffice, lease]) await held?.release();
  }
}
