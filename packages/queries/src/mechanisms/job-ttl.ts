import { conditionOf, dig, digText, elapsedMs, type Json, parseInstant } from '@sexton/model';
import type { Mechanism } from './mechanism.ts';
import { lastEdit } from './timeline.ts';

const ttlOf = (job: Json): Json | undefined => dig(job, 'spec', 'ttlSecondsAfterFinished');

/** A Job had been finished for as long as it asks to be kept. The controller for that deletes in the foreground, unlike kubectl. */
export const jobTtl: Mechanism = async (deletion) => {
  const { snapshot, object, body, requestedAt, isForeground } = deletion;
  const [ttl, end] = [ttlOf(body), conditionOf(body, 'Complete', 'Failed')];
  const finishedAt = parseInstant(digText(end, 'lastTransitionTime'));
  if (object.kind !== 'Job.batch' || typeof ttl !== 'number' || !finishedAt || !isForeground)
    return undefined;
  if (elapsedMs(finishedAt, requestedAt) < 1000 * ttl) return undefined;
  return {
    mechanism: 'job-ttl',
    summary: `The Job finished at ${finishedAt}, and its ttlSecondsAfterFinished is ${ttl}.`,
    edit: await lastEdit(snapshot, object.uid, deletion, ttlOf),
    evidence: [],
  };
};
