import type { EntryOf } from '../log/entries.ts';
import { observe } from '../log/observe.ts';
import { type Identity, identityOf } from '../objects/identity.ts';
import type { Failure } from '../ports/cluster.ts';
import type { Appender } from '../ports/store.ts';
import { rowOf, type View } from '../tables/view.ts';
import { type LiveRead, recordRead } from './live-read.ts';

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

export function recordNotFound(log: Appender, target: Identity): void {
  const object = rowOf(log.view, 'objects', target.uid);
  if (!object || object.goneAt) return;
  log.add({ type: 'gone', ...identityOf(target), evidence: 'not-found', notBefore: object.changedAt });
}
