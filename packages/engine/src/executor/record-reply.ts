import {
  type BackoffPolicy,
  backoffMs,
  type EntryOf,
  type Failure,
  type Identity,
  identityOf,
  plus,
} from '@sexton/model';
import { rowOf, type View } from '@sexton/state';
import type { DeleteReply } from '../ports/cluster.ts';
import type { Appender } from '../ports/store.ts';
import { type LiveRead, recordRead } from '../reads/live-read.ts';
import { observe } from '../reads/observe.ts';
import { isStillOpen } from './open-attempts.ts';

export const RETRY: BackoffPolicy = { firstMs: 1000, capMs: 300_000 };

/** After this many conflicts in a row the object is left alone for a while. */
export const MAX_ROUNDS = 5;

export const CONTENDED: Failure = {
  type: 'failed',
  reason: 'contended',
  message: 'The object keeps changing between the read and the request.',
};

/** Closes a DELETE's attempt, unless it has been given up for lost: an attempt has one outcome. */
export function recordOutcome(
  log: Appender,
  attempt: number,
  target: Identity,
  reply: DeleteReply,
  random: number,
): void {
  const { uid } = target;
  const open = rowOf(log.view, 'attempts', uid);
  if (!open || !isStillOpen(log.view, { uid, position: attempt })) return;
  if (reply.type === 'failed') {
    const retryAt = plus(log.now, backoffMs(RETRY, open.count, random, reply.retryAfterMs));
    log.add({
      type: 'outcome',
      attempt,
      uid,
      result: 'failed',
      failure: recordable(log.view, uid, reply),
      retryAt,
    });
    return;
  }
  log.add({ type: 'outcome', attempt, uid, result: reply.type, failure: null, retryAt: null });
  if (reply.type === 'absent' && rowOf(log.view, 'objects', uid)?.epoch === open.epoch)
    recordNotFound(log, target);
}

/** A failure as it may be recorded. A webhook can quote the object that it refuses, secret values and all. */
export function recordable(
  view: View,
  uid: string | null,
  { reason, message }: Failure,
): NonNullable<EntryOf<'outcome'>['failure']> {
  const holdsSecrets = uid !== null && (rowOf(view, 'objects', uid)?.redacted.length ?? 0) > 0;
  const isPlain = ['unreachable', 'unauthorized', 'throttled', 'contended'].includes(reason);
  return {
    reason,
    message:
      holdsSecrets && !isPlain
        ? "The server's message is withheld, as the object holds secret values."
        : message,
  };
}

/** Records what a read after a conflict found in the target's place. */
export function recordReread(log: Appender, target: Identity, read: LiveRead): void {
  if (!recordRead(log, read) || read.reply.type === 'failed') return;
  if (read.reply.type === 'present' && read.reply.observation.facts.uid === target.uid)
    observe(log, read.reply.observation);
  // Another object under the name is left for the watch to bring, in its proper order.
  else recordNotFound(log, target);
}

export function recordNotFound(
  log: Appender,
  target: Identity,
  evidence: EntryOf<'gone'>['evidence'] = 'not-found',
): void {
  const object = rowOf(log.view, 'objects', target.uid);
  if (!object || object.goneAt) return;
  log.add({ type: 'gone', ...identityOf(target), evidence, notBefore: object.changedAt });
}
