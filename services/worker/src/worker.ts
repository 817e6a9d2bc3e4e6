import { controllerNamed } from '@sexton/controllers';
import {
  Batcher,
  type Execution,
  type Executor,
  evaluateAtHead,
  isOutage,
  type Logger,
  type Queue,
  type Runtime,
  type Store,
  TaskGroup,
  untilAborted,
  whilePresent,
} from '@sexton/engine';
import { type Decision, decodeRecord, describeObject, groupBy, isRecordOf, Problem } from '@sexton/model';

/** A decision spends most of its time waiting for two commits, which cost less each the more they hold. */
const CONCURRENT_DECISIONS = 256;

export interface WorkerPorts {
  readonly store: Store;
  readonly queue: Queue;
  readonly executor: Executor;
  readonly runtime: Runtime;
}

/** Takes jobs until the signal aborts, then finishes the attempts that it has begun. */
export function runWorker(ports: WorkerPorts, signal: AbortSignal): Promise<void> {
  const { store, queue, runtime } = ports;
  return whilePresent(store, runtime.clock, () => {
    const tasks = new TaskGroup(signal);
    const jobs = new Batcher<number, Execution | undefined>(CONCURRENT_DECISIONS, async (positions) => {
      const started = await start(ports, positions, tasks.signal);
      return positions.map((position) => ({ status: 'fulfilled', value: started.get(position) }));
    });
    const consumer = queue.consume(CONCURRENT_DECISIONS, async (decision) => {
      const job = jobs.submit(decision).then(
        (execution) => report(runtime.logger, execution),
        (error: unknown) => {
          if (!isOutage(error)) throw error;
          // The job is dropped. It is still owed, and the sweep will bring it back.
          runtime.logger.warn(
            { cause: error.message },
            'The worker cannot use the store, and starts no attempt.',
          );
        },
      );
      tasks.spawn(() => job);
      await job;
    });
    tasks.spawn((stop) => untilAborted(stop).then(() => consumer.stop()));
    return tasks.join();
  });
}

/** Reads the decisions that some jobs name, and gives each controller's to the executor as one batch. */
async function start(
  { store, executor }: WorkerPorts,
  positions: readonly number[],
  signal: AbortSignal,
): Promise<Map<number, Promise<Execution> | undefined>> {
  const records = (await store.records({ positions, limit: positions.length })).map(decodeRecord);
  const decisions = records.filter((record) => isRecordOf(record, 'decision'));
  for (const { entry } of decisions) requireKnownDecider(entry);
  // What a command decided is for that command to send, with its caller's rights. The sweep can
  // offer a decision again while it is being carried out, and that should not take a turn of the rate limit.
  const owed = await evaluateAtHead(store, (view) =>
    decisions.filter(({ entry }) => {
      const controller = controllerNamed(entry.controller);
      controller.planning?.preload?.(view, entry);
      return controller.planning?.isOwed(view, controller.subjectOf(entry));
    }),
  );
  return new Map(
    [...groupBy(owed, ({ entry }) => controllerNamed(entry.controller))].flatMap(([controller, own]) => {
      const subjects = own.map(({ entry }) => controller.subjectOf(entry));
      const executions = executor.execute(controller, subjects, { signal });
      return own.map(({ position }, index) => [position, executions[index]] as const);
    }),
  );
}

/** A build that would judge differently must not act on this log. */
function requireKnownDecider({ controller, decider }: Decision): void {
  if (decider <= controllerNamed(controller).version) return;
  throw new Problem(
    'refused',
    `A newer Sexton is deciding for this store (decider ${decider}). Upgrade this worker.`,
  );
}

function report(logger: Logger, execution: Execution | undefined): void {
  if (execution?.type !== 'sent') return;
  const { attempt, outcome } = execution;
  const { target, effect } = attempt;
  const fields = {
    object: describeObject(target),
    ...('verb' in attempt ? { verb: attempt.verb } : { uid: target.uid }),
    ...('rule' in attempt && { rule: attempt.rule }),
    attempt: outcome.attempt,
  };
  const request = effect === 'delete' ? 'A delete' : 'A write';
  if (outcome.failure)
    logger.warn({ ...fields, reason: outcome.failure.reason }, `${request} failed, and will be tried again.`);
  else logger.info({ ...fields, outcome: outcome.result }, `${request} was answered.`);
}
