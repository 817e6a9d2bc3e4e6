import {
  type Appender,
  backoffMs,
  driftOf,
  type EntryOf,
  isJsonObject,
  isStillOpen,
  type JsonObject,
  parseJson,
  plus,
  RETRY,
  recordable,
  signatureOf,
  toObservation,
  type WriteReply,
  writeAttemptIn,
} from '@sexton/core';
import type { AdmittedWrite } from './admit-write.ts';

/** Past this many writes in a row with one aim, something is undoing them, and Sexton slows down. */
const FREE_WRITES = 3;
/** Only an edit is likely to make an object valid, and an edit of the rule is tried at once. */
const INVALID_RETRY_MS = 3_600_000;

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
  const failed = reply.type === 'failed' ? reply : undefined;
  const waitMs = !failed
    ? reply.type === 'done' && streak >= FREE_WRITES && backoffMs(RETRY, streak - FREE_WRITES + 1, random)
    : failed.reason === 'invalid'
      ? INVALID_RETRY_MS
      : backoffMs(RETRY, streak, random, failed.retryAfterMs);
  log.add({
    type: 'write-outcome',
    attempt,
    uid,
    slot,
    result: reply.type,
    written: reply.type === 'done' ? writtenOf(admitted, reply.object) : null,
    failure: failed ? recordable(log.view, entry.target.uid, failed) : null,
    retryAt: waitMs ? plus(log.now, waitMs) : null,
  });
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
