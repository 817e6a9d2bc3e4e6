import {
  CRD,
  type Identity,
  type Instant,
  type ObjectName,
  type Observation,
  toObservationOfAny,
} from '@sexton/model';
import { definitionOf, epochOf, inThisEpoch, kindNamed, rowOf, WHOLE } from '@sexton/state';
import type { Cluster, ReadReply } from '../ports/cluster.ts';
import type { Clock } from '../ports/runtime.ts';
import type { Appender, StoreReader } from '../ports/store.ts';
import type { RateLimiter, TurnOptions } from '../runtime/rate-limiter.ts';
import { startEpochIfContradicted } from './contradiction.ts';
import { evaluateAtHead } from './evaluate-at-head.ts';
import { type FactsReply, listFacts } from './list-facts.ts';
import { observe, recordNotFound } from './observe.ts';

export interface ReadPorts {
  readonly store: Pick<StoreReader, 'read'>;
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  readonly clock: Clock;
}

export interface LiveRead extends ObjectName {
  readonly basis: number;
  readonly epoch: number;
  readonly startedAt: Instant;
  readonly reply:
    | { readonly type: 'present'; readonly observation: Observation }
    | { readonly type: 'absent' }
    | FactsReply;
}

/** Asks the cluster what has a name right now or, given no name, what there is of a kind. Null if told to stop. */
export async function readLive(
  { store, cluster, rateLimiter, clock }: ReadPorts,
  { kind, namespace, name }: ObjectName,
  signal: AbortSignal,
  turn: TurnOptions = {},
): Promise<LiveRead | null> {
  if (!(await rateLimiter.turn(signal, turn))) return null;
  const { info, crdInfo, crd, redactedFields, basis, epoch } = await evaluateAtHead(store, (view, basis) => {
    const info = kindNamed(view, kind);
    return {
      basis,
      epoch: epochOf(view),
      info,
      crdInfo: kindNamed(view, CRD),
      crd: info && definitionOf(view, info),
      redactedFields: rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [],
    };
  });
  if (!info) throw new Error(`The kind ${kind} was never discovered.`);
  const read = { kind, namespace, name, basis, epoch, startedAt: clock.now() };

  let reply: ReadReply | FactsReply = await (name === ''
    ? listFacts(cluster, info, namespace, () => true, signal)
    : cluster.get(info, read, signal));
  // An unknown path proves nothing, unless the kind came from a CRD and that CRD is gone.
  if (
    reply.type === 'failed' &&
    reply.reason === 'not-served' &&
    crd &&
    crdInfo &&
    (await rateLimiter.turn(signal, turn))
  ) {
    const definition = await cluster.get(crdInfo, crd, signal);
    if (definition.type === 'absent') reply = definition;
  }
  if (signal.aborted) return null;
  if (reply.type === 'failed') rateLimiter.slowDownAfter(reply);
  if (reply.type !== 'found') return { ...read, reply };
  const observation = toObservationOfAny(info, reply.object, redactedFields);
  if (observation) return { ...read, reply: { type: 'present', observation } };
  return { ...read, reply: { type: 'failed', reason: 'malformed', message: 'The reply has no name.' } };
}

/** Records a read. False if it belongs to another epoch than the log is in after it. */
export function recordRead(log: Appender, { reply, epoch, ...read }: LiveRead): boolean {
  if (epoch !== epochOf(log.view)) return false;
  const found = reply.type === 'present' ? reply.observation.facts : undefined;
  const listed = reply.type === 'facts' ? reply.facts.map(({ uid }) => uid) : [];
  log.add({
    type: 'read',
    ...read,
    result: reply.type === 'facts' ? 'listed' : reply.type,
    unseenUids: listed.filter((uid) => !inThisEpoch(log.view, rowOf(log.view, 'objects', uid))),
    foundUid: found?.uid ?? null,
    failure: reply.type === 'failed' ? { reason: reply.reason, message: reply.message } : null,
  });
  return !(found && startEpochIfContradicted(log, found, read.basis));
}

/** Records what a read after a conflict found in the target's place. */
export function recordReread(log: Appender, target: Identity, read: LiveRead): void {
  if (!recordRead(log, read) || read.reply.type === 'failed') return;
  if (read.reply.type === 'present' && read.reply.observation.facts.uid === target.uid)
    observe(log, read.reply.observation);
  // Another object under the name is left for the watch to bring, in its proper order.
  else recordNotFound(log, target);
}
