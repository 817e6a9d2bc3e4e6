import {
  type Appender,
  type BackoffPolicy,
  backoffMs,
  type DeleteReply,
  plus,
  recordable,
  recordNotFound,
  rowOf,
} from '@sexton/core';
import type { Admitted } from './admit.ts';

export const RETRY: BackoffPolicy = { firstMs: 1000, capMs: 300_000 };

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
  const retryAt = plus(log.now, backoffMs(RETRY, open.count, random, reply.retryAfterMs));
  log.add({
    type: 'outcome',
    attempt,
    uid,
    result: 'failed',
    failure: recordable(log.view, uid, reply),
    retryAt,
  });
}
