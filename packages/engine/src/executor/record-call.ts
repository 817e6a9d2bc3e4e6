import {
  CALL_LANDS_WITHIN_MS,
  type CallEffect,
  digText,
  EXTERNAL_RESOURCE_INFO,
  type ExternalResource,
  identityOf,
  type Json,
  type JsonObject,
  parseJson,
  plus,
  toObservation,
} from '@sexton/model';
import { bodyOf, externalResourceOf } from '@sexton/state';
import type { Reply } from '../controller.ts';
import type { Appender } from '../ports/store.ts';
import { recordNotFound } from '../reads/observe.ts';

/* No watch shows what is outside the cluster, so the executor records it, in the commits of a call's attempt and outcome. */

/** From here on the resource may exist, so its removal is owed whatever becomes of the call or the caller. */
export function recordCallBegun(log: Appender, effect: CallEffect): void {
  const { method, key } = effect.call;
  if (method === 'remove') return;
  const pendingUntil = plus(log.now, CALL_LANDS_WITHIN_MS);
  recordVersion(log, effect, { ...externalResourceOf(log.view, key)?.status, pendingUntil });
}

export function recordCallEnded(log: Appender, effect: CallEffect, reply: Reply): void {
  const { target, call } = effect;
  const identity = identityOf({ ...target, uid: call.key });
  if (reply.type === 'called')
    recordVersion(log, effect, { confirmed: { input: inputOf(effect), result: reply.result } });
  if (reply.type === 'deleted') log.add({ type: 'gone', ...identity, evidence: 'event', notBefore: null });
  if (reply.type === 'absent') recordNotFound(log, identity);
}

function inputOf({ call }: CallEffect): Json {
  return parseJson(call.input) ?? null;
}

function recordVersion(log: Appender, effect: CallEffect, status: ExternalResource['status']): void {
  const { resource, key } = effect.call;
  const metadata = {
    name: effect.target.name,
    uid: key,
    resourceVersion: String(log.position + 1),
    creationTimestamp: digText(bodyOf(log.view, key), 'metadata', 'creationTimestamp') ?? log.now,
  };
  const object = structuredClone({ metadata, spec: { resource, input: inputOf(effect) }, status });
  const observation = toObservation(EXTERNAL_RESOURCE_INFO, object as JsonObject, []);
  if (observation) log.add({ type: 'observed', ...observation.facts }, observation.body);
}
