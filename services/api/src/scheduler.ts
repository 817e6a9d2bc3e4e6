import type { Socket } from 'node:net';
import { Problem } from '@sexton/model';
import type { Operations } from '@sexton/protocol';
import { PAGE_LIMIT } from '@sexton/queries';
import pLimit from 'p-limit';

/** The operations that only read, and return one value. */
export type QueryName = Exclude<keyof Operations, 'export' | 'approve' | 'pause' | 'resume' | 'ingest'>;

/** Runs queries off the main thread, which the engine and the probes need. */
export interface QueryThreads {
  /** If the signal aborts, the work ends at once, and the promise rejects with the signal's reason. */
  ask(name: QueryName, query: unknown, signal: AbortSignal): Promise<unknown>;
}

/**
 * - `short`: a bounded amount of work between two queries, so it runs on the main thread.
 * - `long`: work that grows with the size of an object, of a rule or of the answer, so it goes to a thread.
 * - `whole-log`: the same, and with no time limit. The routes admit only so many.
 */
type Cost = 'short' | 'long' | 'whole-log';

const isSmallPage = ({ limit = 0 }: { limit?: number | undefined }): boolean => limit <= PAGE_LIMIT.default;

const COSTS: { readonly [Name in QueryName]: (query: Parameters<Operations[Name]>[0]) => Cost } = {
  status: () => 'short',
  timeline: () => 'short',
  rules: () => 'short',
  why: () => 'short',
  deletions: (query) => (isSmallPage(query) && !query.causes && query.actor === undefined ? 'short' : 'long'),
  transitions: ({ actor }) => (actor === undefined ? 'short' : 'long'),
  generated: (query) => (isSmallPage(query) ? 'short' : 'long'),
  search: () => 'long',
  history: () => 'long',
  tree: () => 'long',
  family: () => 'long',
  restore: () => 'long',
  cluster: () => 'short',
  objects: () => 'long',
  changes: () => 'long',
  stuck: () => 'long',
  scan: () => 'long',
  validate: () => 'long',
  propose: () => 'long',
  replay: () => 'whole-log',
  backtest: () => 'whole-log',
};

/** Short queries share the engine's store connections, and must leave some free. */
const CONCURRENCY = { short: 3, long: 2 };
/** The command and the console time out after a minute, so this is a little less. */
const LONG_LIMIT_MS = 50_000;

/** Returns the operations for one client, with each query queued according to its cost. Controls never wait. */
export function createScheduler(
  operations: Operations,
  threads: QueryThreads,
): (disconnected: AbortSignal) => Operations {
  const [short, long] = [pLimit(CONCURRENCY.short), pLimit(CONCURRENCY.long)];

  const askWithTimeout = async (
    name: QueryName,
    query: unknown,
    disconnected: AbortSignal,
  ): Promise<unknown> => {
    const overdue = new AbortController();
    const message = `No answer was ready after ${LONG_LIMIT_MS / 1000} s. Ask for less, or ask the store itself with --store.`;
    const timer = setTimeout(() => overdue.abort(new Problem('unavailable', message)), LONG_LIMIT_MS);
    try {
      return await long(() => threads.ask(name, query, AbortSignal.any([disconnected, overdue.signal])));
    } finally {
      clearTimeout(timer);
    }
  };

  const ask = (name: QueryName, query: never, disconnected: AbortSignal): Promise<unknown> => {
    switch (COSTS[name](query)) {
      case 'short':
        return short<[], unknown>(() => operations[name](query));
      case 'long':
        return askWithTimeout(name, query, disconnected);
      case 'whole-log':
        return threads.ask(name, query, disconnected);
    }
  };

  const names = Object.keys(COSTS) as QueryName[];
  return (disconnected) => ({
    ...operations,
    ...Object.fromEntries(names.map((name) => [name, (query: never) => ask(name, query, disconnected)])),
  });
}

const signals = new WeakMap<Socket, AbortSignal>();

/** Aborts when a client's connection closes, so that work for it can stop. */
export function disconnectSignal(socket: Socket): AbortSignal {
  const known = signals.get(socket);
  if (known) return known;
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Problem('unavailable', 'The client has left.'));
  if (socket.destroyed) abort();
  else socket.once('close', abort);
  signals.set(socket, controller.signal);
  return controller.signal;
}
