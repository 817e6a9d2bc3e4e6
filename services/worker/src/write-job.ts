import { annotate } from '@sexton/controllers';
import {
  CONTENDED,
  type LiveRead,
  MAX_ROUNDS,
  readLive,
  recordRead,
  recordReread,
  type WriteReply,
} from '@sexton/engine';
import {
  describeObject,
  type EntryOf,
  elapsedMs,
  type Failure,
  type JsonObject,
  MARKS,
  type Operation,
  SEND_WITHIN_MS,
} from '@sexton/model';
import { tokenOf } from '@sexton/state';
import { type AdmittedWrite, admitWrite } from './admit-write.ts';
import { appendPatiently, type JobPorts } from './job-ports.ts';
import { recordWriteOutcome } from './record-write.ts';

const NAME_TAKEN: Failure = {
  type: 'failed',
  reason: 'contended',
  message: 'An object that the watch has yet to show has this name.',
};

/** Carries out a create, a patch or a look: attempt in the log, then the request, then its outcome in the log. */
export async function runWriteJob(
  ports: JobPorts,
  { trigger, slot }: EntryOf<'write-decision'>,
  signal: AbortSignal,
): Promise<void> {
  const { store, rateLimiter, runtime } = ports;
  const readPorts = { ...ports, clock: runtime.clock };
  let stale: EntryOf<'write-attempt'>['target'] | null = null;
  for (let round = 1; round <= MAX_ROUNDS && (await rateLimiter.turn(signal)); round += 1) {
    const [target, reread]: [typeof stale, LiveRead | null] = [
      stale,
      stale && (await readLive(readPorts, stale, signal)),
    ];
    if (signal.aborted) return;
    const admission = await store.append((log) => {
      if (reread && target?.uid) recordReread(log, { ...target, uid: target.uid }, reread);
      return admitWrite(log, trigger.uid, slot);
    });
    if (admission.type === 'look') {
      const read = await readLive(readPorts, admission.name, signal);
      if (read) await store.append((log) => recordRead(log, read));
    }
    if (admission.type === 'nothing-owed' || admission.type === 'look') return;
    if (admission.type === 'admitted' && !(await attempt(ports, admission, round === MAX_ROUNDS, signal)))
      return;
    stale = admission.type === 'admitted' ? admission.entry.target : admission.target;
  }
}

/** Returns whether the target was not as the log had it, and must be read. */
async function attempt(
  ports: JobPorts,
  admitted: AdmittedWrite,
  isLast: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const { rateLimiter, runtime } = ports;
  const { verb, rule, target } = admitted.entry;
  const answer = await send(ports, admitted);
  const isStale = answer.type === 'conflict' || answer.type === 'absent';
  const reply = isStale && verb === 'create' ? NAME_TAKEN : isStale && isLast ? CONTENDED : answer;
  if (reply.type === 'failed') rateLimiter.slowDownAfter(reply);
  const random = runtime.random();
  await appendPatiently(ports, (log) => recordWriteOutcome(log, admitted, reply, random), signal);

  const fields = { object: describeObject(target), verb, rule, attempt: admitted.attempt };
  if (reply.type === 'failed')
    runtime.logger.warn({ ...fields, reason: reply.reason }, 'A write failed, and will be tried again.');
  else runtime.logger.info({ ...fields, outcome: reply.type }, 'A write was answered.');
  return reply.type === 'conflict' || reply.type === 'absent';
}

/** It sends what the log says, and adds only the attempt's token. */
function send(
  { cluster, runtime }: JobPorts,
  { info, entry, attempt: position, at }: AdmittedWrite,
): Promise<WriteReply> {
  const { uid, resourceVersion } = entry.target;
  const sendWithinMs = SEND_WITHIN_MS - elapsedMs(at, runtime.clock.now());
  if (uid !== null && resourceVersion !== null) {
    const operations: Operation[] = JSON.parse(entry.patch ?? '[]');
    return cluster.patch(info, { ...entry.target, uid, resourceVersion }, operations, sendWithinMs);
  }
  const manifest: JsonObject = JSON.parse(entry.manifest ?? '{}');
  annotate(manifest, { [MARKS.creation]: tokenOf(position, at) });
  return cluster.create(info, entry.target, manifest, sendWithinMs);
}
