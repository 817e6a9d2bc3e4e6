import { driftOf, signatureOf } from '@sexton/controllers';
import { type Appender, isStillOpen, RETRY, recordable, type WriteReply } from '@sexton/engine';
import {
  backoffMs,
  type EntryOf,
  isJsonObject,
  type JsonObject,
  parseJson,
  plus,
  toObservation,
} from '@sexton/model';
import { writeAttemptIn } from '@sexton/state';
import type { AdmittedWrite } from './admit-write.ts';

/** Past this many writes in a row with one aim, something is undoing them, and Sexton slows down. */
const FREE_WRITES = 3;

export function recordWriteOutcome(
  log: Appender,
  admitted: AdmittedWrite,
  reply: WriteReply,
  random: number,
): void {
  const { attempt, entry } = admitted;
  const [{ uid }, { slot }] = [entry.trigger, entry];
  if (!isStillOpen(log.view, { uid, slot, position: attempt })) return;
  const streak = writeAttemptIn(log.view, uid, slot)?.streak ?? 1;
  const waitMs = restAfter(reply, streak, random);
  log.add({
    type: 'write-outcome',
    attempt,
    uid,
    slot,
    result: reply.type,
    written: reply.type === 'done' ? writtenOf(admitted, reply.object) : null,
    failure: reply.type === 'failed' ? recordable(log.view, entry.target.uid, reply) : null,
    retryAt: waitMs > 0 ? plus(log.now, waitMs) : null,
  });
}

function restAfter(reply: WriteReply, streak: number, random: number): number {
  if (reply.type !== 'failed')
    return reply.type === 'done' && streak >= FREE_WRITES
      ? backoffMs(RETRY, streak - FREE_WRITES + 1, random)
      : 0;
  // Only an edit is likely to make an object valid, and the request that follows from one is tried at once.
  return reply.reason === 'invalid' ? RETRY.capMs : backoffMs(RETRY, streak, random, reply.retryAfterMs);
}

function writtenOf(
  { info, entry, redactedFields }: AdmittedWrite,
  object: JsonObject,
): EntryOf<'write-outcome'>['written'] {
  const observation = toObservation(info, structuredClone(object), redactedFields);
  if (!observation) return null;
  const { uid, resourceVersion } = observation.facts;
  const [manifest, stored] = [parseJson(entry.manifest ?? 'null'), parseJson(observation.body)];
  const left = isJsonObject(manifest) && isJsonObject(stored) ? driftOf(manifest, [manifest], stored) : [];
  return { uid, resourceVersion, accepted: left.length > 0 ? signatureOf(entry.aim, left) : null };
}
