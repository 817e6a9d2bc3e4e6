import { releaseController } from '@sexton/controllers';
import {
  type Executor,
  type ExecutorPorts,
  executeWithRetries,
  type Retried,
  retryRead,
  runCommand,
  type TargetReader,
} from '@sexton/engine';
import {
  isFailure,
  type KindInfo,
  type Person,
  type ReleaseRequest,
  targetOf,
  toObservation,
} from '@sexton/model';
import pLimit from 'p-limit';
import type { ObjectWithFinalizer } from './find-finalized.ts';

const CONCURRENT_REQUESTS = 16;

export interface ReleaseResult {
  readonly object: ObjectWithFinalizer;
  readonly outcome: 'released' | 'already-absent' | 'failed' | 'not-released';
  readonly message: string | null;
}

/** Takes Sexton's finalizer off these very objects. It goes by what the cluster shows, as the log may know none of them. */
export function releaseFinalizersOf(
  executor: Executor,
  objects: readonly ObjectWithFinalizer[],
  by: Person,
  signal: AbortSignal,
): Promise<ReleaseResult[]> {
  return runCommand(executor, signal, () =>
    pLimit(CONCURRENT_REQUESTS).map(objects, async (object) => {
      const { info, facts } = object;
      const request = { by, target: targetOf(facts), finalizers: facts.finalizers };
      const reader = liveReader(executor.ports, info);
      return {
        object,
        ...outcomeIn(await executeWithRetries(executor, releaseController, request, { signal, reader })),
      };
    }),
  );
}

function liveReader({ cluster, clock }: ExecutorPorts, info: KindInfo): TargetReader<ReleaseRequest> {
  return {
    kindOf: () => info,
    async reread(request, target, signal) {
      const reply = await retryRead(clock, () => cluster.get(info, target, signal), signal);
      if (isFailure(reply)) return reply;
      const facts = reply.type === 'found' ? toObservation(info, reply.object, [])?.facts : undefined;
      const found =
        facts?.uid === target.uid
          ? { target: targetOf(facts), finalizers: facts.finalizers }
          : { finalizers: [] };
      return () => ({ ...request, ...found });
    },
  };
}

function outcomeIn(execution: Retried): Omit<ReleaseResult, 'object'> {
  switch (execution.type) {
    case 'sent':
      return isFailure(execution.reply)
        ? { outcome: 'failed', message: execution.reply.message }
        : { outcome: 'released', message: null };
    case 'nothing-to-do':
      return { outcome: execution.mayHaveLanded ? 'released' : 'already-absent', message: null };
    case 'unreadable':
      return { outcome: 'failed', message: execution.failure.message };
    case 'later':
      return { outcome: 'not-released', message: execution.gate?.detail ?? null };
    case 'held':
      return { outcome: 'not-released', message: execution.verdict.detail };
  }
}
