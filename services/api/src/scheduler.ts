import { Problem } from '@sexton/model';
import type { Operations } from '@sexton/protocol';
import { PAGE_LIMIT } from '@sexton/queries';
import pLimit from 'p-limit';

/** All that only reads, and gives one value. */
export type Question = Exclude<keyof Operations, 'export' | 'approve' | 'pause' | 'resume' | 'ingest'>;

/** Answers questions away from the thread that runs the engine and the probes. */
export interface QuestionThreads {
  /** If the signal aborts, the work ends at once, and the promise rejects with the signal's reason. */
  ask(question: Question, query: unknown, signal: AbortSignal): Promise<unknown>;
}

/**
 * - `short`: a bounded amount of work between two queries, so it is done in place.
 * - `long`: work that follows the size of an object, of a rule or of the answer, so it goes to a thread.
 * - `whole-log`: the same, and with no time limit. The routes admit only so many.
 */
type Lane = 'short' | 'long' | 'whole-log';

const isSmallPage = ({ limit = 0 }: { limit?: number | undefined }): boolean => limit <= PAGE_LIMIT.default;

const LANES: { readonly [Name in Question]: (query: Parameters<Operations[Name]>[0]) => Lane } = {
  status: () => 'short',
  timeline: () => 'short',
  rules: () => 'short',
  why: () => 'short',
  deletions: (query) => (isSmallPage(query) && !query.causes && query.actor === undefined ? 'short' : 'long'),
  transitions: ({ actor }) => (actor === undefined ? 'short' : 'long'),
  generated: (query) => (isSmallPage(query) ? 'short' : 'long'),
  history: () => 'long',
  tree: () => 'long',
  family: () => 'long',
  restore: () => 'long',
  validate: () => 'long',
  propose: () => 'long',
  replay: () => 'whole-log',
  backtest: () => 'whole-log',
};

/** The short ones share the engine's connections to the store, and must leave it some. */
const AT_ONCE = { short: 3, long: 2 };
/** The command and the console wait a minute. */
const LONG_LIMIT_MS = 50_000;

/** Gives Sexton for one client, with each question taking its turn in its lane. Commands never wait. */
export function scheduler(
  sexton: Operations,
  threads: QuestionThreads,
): (hasLeft: AbortSignal) => Operations {
  const [short, long] = [pLimit(AT_ONCE.short), pLimit(AT_ONCE.long)];

  const askInTime = async (question: Question, query: unknown, hasLeft: AbortSignal): Promise<unknown> => {
    const overdue = new AbortController();
    const message = `No answer was ready after ${LONG_LIMIT_MS / 1000} s. Ask for less, or ask the store itself with --store.`;
    const timer = setTimeout(() => overdue.abort(new Problem('unavailable', message)), LONG_LIMIT_MS);
    try {
      return await long(() => threads.ask(question, query, AbortSignal.any([hasLeft, overdue.signal])));
    } finally {
      clearTimeout(timer);
    }
  };

  const ask = (question: Question, query: never, hasLeft: AbortSignal): Promise<unknown> => {
    switch (LANES[question](query)) {
      case 'short':
        return short<[], unknown>(() => sexton[question](query));
      case 'long':
        return askInTime(question, query, hasLeft);
      case 'whole-log':
        return threads.ask(question, query, hasLeft);
    }
  };

  return (hasLeft) => ({
    ...sexton,
    ...Object.fromEntries(
      (Object.keys(LANES) as Question[]).map((question) => [
        question,
        (query: never) => ask(question, query, hasLeft),
      ]),
    ),
  });
}
