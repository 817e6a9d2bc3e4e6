import {
  backoffMs,
  type Effect,
  type Failure,
  type FailureReason,
  isFailure,
  type JsonObject,
  type Outcome,
  parseJson,
  plus,
  type RecordedFailure,
  toObservation,
} from '@sexton/model';
import { openAttemptFor, rowOf, type View, WHOLE } from '@sexton/state';
import type { Controller, Reply } from '../controller.ts';
import type { Appender } from '../ports/store.ts';
import { recordNotFound } from '../reads/observe.ts';
import type { Admitted } from './admit.ts';
import { recordCallEnded } from './record-call.ts';

/** These messages come from Sexton or from in front of admission, so they cannot quote an object. */
const PLAIN_FAILURES: readonly FailureReason[] = ['unreachable', 'unauthorized', 'throttled', 'contended'];

const WITHHELD = "The server's message is withheld, as the object holds secret values.";
const WITHHELD_UNKNOWN = "The server's message is withheld, as the object may hold secret values.";

/** Closes an attempt with its reply. An attempt has one outcome, so nothing is added if it was given up for lost. */
export function recordOutcome(
  log: Appender,
  controller: Controller,
  admitted: Admitted,
  reply: Reply,
  { tries, random }: { readonly tries: number; readonly random: number },
): Outcome {
  const { view, now } = log;
  const {
    position: attempt,
    attempt: { uid, slot, effect, target },
  } = admitted;
  const open = openAttemptFor(view, { uid, slot, attempt });
  const count = Math.max(open?.count ?? 1, tries);
  const waitMs =
    controller.waitMsAfter?.(reply, count, random) ??
    (isFailure(reply) ? backoffMs(controller.backoff, count, random, reply.retryAfterMs) : 0);
  const outcome: Outcome = {
    type: 'outcome',
    attempt,
    uid,
    slot,
    result: reply.type === 'called' ? 'done' : reply.type,
    written: reply.type === 'done' ? writtenOf(view, controller, admitted, reply.object) : null,
    failure: isFailure(reply) ? recordable(view, admitted.attempt, reply) : null,
    retryAt: waitMs > 0 ? plus(now, waitMs) : null,
  };
  if (!open) return outcome;
  log.add(outcome);
  if (admitted.attempt.effect === 'call') recordCallEnded(log, admitted.attempt, reply);
  if (effect === 'delete' && reply.type === 'absent' && rowOf(view, 'objects', uid)?.epoch === open.epoch)
    recordNotFound(log, target);
  return outcome;
}

function writtenOf(
  view: View,
  controller: Controller,
  { info, attempt }: Admitted,
  object: JsonObject,
): Outcome['written'] {
  const redactedFields = rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [];
  const observation = toObservation(info, structuredClone(object), redactedFields);
  if (!observation) return null;
  const { uid, resourceVersion } = observation.facts;
  return {
    uid,
    resourceVersion,
    accepted: controller.changesByServer?.(attempt, parseJson(observation.body)) ?? null,
  };
}

/** A webhook can quote the object that it refuses, secret values and all. What Sexton creates has none, unless they were sealed. */
function recordable(view: View, effect: Effect, { reason, message }: Failure): RecordedFailure {
  if (PLAIN_FAILURES.includes(reason) || effect.effect === 'call') return { reason, message };
  const source = 'copyOf' in effect && effect.copyOf;
  if (source && rowOf(view, 'objects', source.uid)?.redacted.length !== 0)
    return { reason, message: WITHHELD };
  if (effect.effect === 'create')
    return { reason, message: effect.sealed === undefined ? message : WITHHELD };
  const object = rowOf(view, 'objects', effect.target.uid);
  if (!object) return { reason, message: WITHHELD_UNKNOWN };
  return { reason, message: object.redacted.length > 0 ? WITHHELD : message };
}
