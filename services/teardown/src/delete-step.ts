import { decideStep, needsLookAround } from '@sexton/controllers';
import { type Appender, CONTENDED, MAX_ROUNDS, recordable, recordOutcome, type Store } from '@sexton/engine';
import {
  DECIDER_VERSION,
  elapsedMs,
  type Failure,
  type Identity,
  type Instant,
  SEND_WITHIN_MS,
  type StepReason,
  type Target,
} from '@sexton/model';
import { rowOf } from '@sexton/state';
import { uncallableWebhookIn } from './dead-webhooks.ts';
import type { ClusterPorts } from './ports.ts';
import type { Probe, ProbeResult } from './probe.ts';
import { recordProbeResult } from './record.ts';

export interface RunPorts extends ClusterPorts {
  readonly store: Store;
  readonly probe: Probe;
  readonly random: () => number;
}

export type StepResult =
  /** Nothing is left but to see it go. */
  | { readonly type: 'accepted' }
  /** Another attempt on it is open, the lists are too old, or the run is stopping. */
  | { readonly type: 'later' }
  | ({ readonly type: 'held' } & StepReason)
  | (Failure & { readonly uncallableWebhook?: string | undefined });

type Admission =
  | Exclude<StepResult, Failure>
  | { readonly type: 'admitted'; readonly attempt: number; readonly at: Instant; readonly target: Target };

/** Deletes one pinned uid: decision and attempt in the log, then the request, then its outcome in the log. */
export async function deleteStep(
  ports: RunPorts,
  teardown: number,
  pinned: Identity,
  signal: AbortSignal,
): Promise<StepResult> {
  const { store, cluster, rateLimiter, clock, probe } = ports;
  const info = probe.infoOf(pinned.kind);
  let reread: ProbeResult | undefined;
  for (let round = 1; info && (await rateLimiter.turn(signal)); round += 1) {
    const admission = await store.append((log) => {
      if (reread) recordProbeResult(log, pinned, reread, false);
      return admit(log, teardown, pinned.uid);
    });
    if (admission.type !== 'admitted') return admission;

    const { attempt, at, target } = admission;
    const answer = await cluster.delete(
      info,
      target,
      'Background',
      SEND_WITHIN_MS - elapsedMs(at, clock.now()),
    );
    const reply = answer.type === 'conflict' && round === MAX_ROUNDS ? CONTENDED : answer;
    const random = ports.random();
    const told = await store.append((log) => {
      recordOutcome(log, attempt, target, reply, random);
      return reply.type === 'failed' && recordable(log.view, target.uid, reply);
    });
    if (reply.type === 'failed') {
      rateLimiter.slowDownAfter(reply);
      return { ...reply, ...told, uncallableWebhook: uncallableWebhookIn(reply.message) };
    }
    if (reply.type !== 'conflict') return { type: 'accepted' };
    reread = await probe.find(pinned, signal);
    if (reread.type === 'failed') return reread;
  }
  return { type: 'later' };
}

function admit(log: Appender, teardown: number, uid: string): Admission {
  const verdict = decideStep(log.view, teardown, uid);
  if (!verdict) return { type: 'accepted' };
  const isEarly =
    rowOf(log.view, 'attempts', uid)?.result === null || needsLookAround(log.view, teardown, log.now);
  if (verdict.action === 'delete' && isEarly) return { type: 'later' };
  const decision = log.add({
    type: 'teardown-decision',
    decider: DECIDER_VERSION,
    executor: 'teardown',
    teardown,
    ...verdict,
  });
  const { action, reason, detail, target } = verdict;
  if (action === 'hold') return { type: 'held', reason, detail };
  const attempt = log.add({
    type: 'attempt',
    decider: DECIDER_VERSION,
    decision,
    rule: null,
    teardown,
    target,
    propagation: 'Background',
  });
  return { type: 'admitted', attempt, at: log.now, target };
}
