import {
  type Appender,
  type BackoffPolicy,
  backoffMs,
  type DeleteReply,
  type Identity,
  identityOf,
  type LiveRead,
  observe,
  plus,
  recordRead,
  rowOf,
} from '@sexton/core';
import type { Admitted } from './admit.ts';

const RETRY: BackoffPolicy = { firstMs: 1000, capMs: 300_000 };

/** Closes an attempt, unless the sweep has given it up for lost: an attempt has one outcome. */
export function recordOutcome(
  log: Appender,
  { attempt, target }: Admitted,
  reply: DeleteReply,
  random: number,
): void {
  const { uid } = target;
  const open = rowOf(log.view, 'attempts', uid);
  if (open?.position !== attempt || open.result !== null) return;
  const object = rowOf(log.view, 'objects', uid);

  if (reply.type !== 'failed') {
    log.add({ type: 'outcome', attempt, uid, result: reply.type, failure: null, retryAt: null });
    if (reply.type === 'absent' && object?.epoch === open.epoch) recordNotFound(log, target);
    return;
  }
  // A webhook can quote the object that it refuses, secret values and all.
  const mayQuoteSecrets =
    (object?.redacted.length ?? 0) > 0 && ['denied', 'forbidden', 'server-error'].includes(reply.reason);
  const message = mayQuoteSecrets
    ? "The server's message is withheld, as the object holds secret values."
    : reply.message;
  const retryAt = plus(log.now, backoffMs(RETRY, open.count, random, reply.retryAfterMs));
  log.add({
    type: 'outcome',
    attempt,
    uid,
    result: 'failed',
    failure: { reason: reply.reason, message },
    retryAt,
  });
}

/** Records what a read after a conflict found in the target's place. */
export function recordReread(log: Appender, target: Identity, read: LiveRead): void {
  if (!recordRead(log, read) || read.reply.type === 'failed') return;
  if (read.reply.type === 'present' && read.reply.observation.facts.uid === target.uid)
    observe(log, read.reply.observation);
  // Another object under the name is left for the watch to bring, in its proper order.
  else recordNotFound(log, target);
}

function recordNotFound(log: Appender, target: Identity): void {
  const object = rowOf(log.view, 'objects', target.uid);
  if (!object || object.goneAt) return;
  log.add({ type: 'gone', ...identityOf(target), evidence: 'not-found', notBefore: object.changedAt });
}
