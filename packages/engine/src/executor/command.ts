import {
  type Attempt,
  type ControllerName,
  elapsedMs,
  type Failure,
  isFailure,
  isTransient,
  isUnanswered,
  plus,
  SEND_WITHIN_MS,
} from '@sexton/model';
import type { Controller } from '../controller.ts';
import { retry } from '../runtime/retry.ts';
import type { ExecuteOptions, Execution, Executor } from './executor.ts';
import { closeAbandoned, ofDeadProcesses, openAttempts, whilePresent } from './open-attempts.ts';

const MAX_TRIES = 5;
/** If a server asks for a longer wait than this, the command fails. */
const MAX_WAIT_MS = 60_000;
const POLL_MS = 1000;

export interface CommandOptions<Subject> extends ExecuteOptions<Subject> {
  /** Says that a failure is worth another try, though it would not usually be. */
  isPassing?(failure: Failure, tries: number): boolean;
}

/**
 * Runs a command that executes in its own process. No planner need be running, so the command
 * itself closes the attempts that a killed command left open, once they can no longer be sent.
 */
export function runCommand<T>(executor: Executor, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const { store, clock } = executor.ports;
  return whilePresent(store, clock, async () => {
    const ofCommands = (await store.read(openAttempts)).filter(({ rule }) => rule === null);
    const last = (await ofDeadProcesses(store, ofCommands)).at(-1);
    if (last) {
      await clock.sleep(elapsedMs(clock.now(), plus(last.at, SEND_WITHIN_MS + 100)), signal);
      await closeAttemptsInTheWay(executor);
    }
    return work();
  });
}

export async function closeAttemptsInTheWay({ ports: { store, clock } }: Executor): Promise<void> {
  await closeAbandoned(store, store, await store.read(openAttempts), clock.now());
}

/** The last try's result, and whether any try was sent and got no answer. */
export type Retried = Execution & { readonly mayHaveLanded: boolean };

/** Executes one subject for a command, and tries again after a failure that may pass. The sweep does that for a worker. */
export async function executeWithRetries<Subject>(
  executor: Executor,
  controller: Controller<ControllerName, Subject>,
  subject: Subject,
  { isPassing, ...options }: CommandOptions<Subject>,
): Promise<Retried> {
  const { clock } = executor.ports;
  let mayHaveLanded = false;
  const once = async (tries: number): Promise<Execution> => {
    const [execution = { type: 'later' }] = await Promise.all(
      executor.execute(controller, [subject], { ...options, tries }),
    );
    if (isBehindAnother(execution)) await closeAttemptsInTheWay(executor);
    mayHaveLanded ||= execution.type === 'sent' && isUnanswered(execution.outcome);
    return execution;
  };
  const waitMsAfter = (execution: Execution, tries: number): number | null => {
    if (isBehindAnother(execution)) return tries * POLL_MS <= MAX_WAIT_MS ? POLL_MS : null;
    if (execution.type !== 'sent' || !isFailure(execution.reply)) return null;
    const { attempt, reply, outcome } = execution;
    const isWorthIt = (tries < MAX_TRIES && isSafeToRepeat(attempt, reply)) || isPassing?.(reply, tries);
    const waitMs = elapsedMs(clock.now(), outcome.retryAt ?? clock.now());
    return isWorthIt && waitMs <= MAX_WAIT_MS ? waitMs : null;
  };
  const execution = await retry(clock, once, waitMsAfter, options.signal);
  return { ...execution, mayHaveLanded };
}

function isBehindAnother(execution: Execution): boolean {
  return execution.type === 'later' && execution.gate?.reason === 'attempt-open';
}

/** A create that may have landed is not sent again. Its caller looks for the object, which has the attempt's key. */
function isSafeToRepeat({ effect }: Attempt, { reason }: Failure): boolean {
  return effect === 'create' ? reason === 'throttled' || reason === 'unreachable' : isTransient(reason);
}
