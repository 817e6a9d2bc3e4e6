import { describeOffset } from '@sexton/guards';
import {
  type Action,
  describeObject,
  type Entry,
  type EntryOf,
  type OutcomeResult,
  type Verb,
  type WriteResult,
} from '@sexton/model';
import { listed } from '../caveats.ts';

const DECIDED: Readonly<Record<Action, string>> = {
  none: 'Leave it.',
  wait: 'Wait.',
  hold: 'Hold it.',
  'dry-run': 'Delete it, were this not a dry run.',
  delete: 'Delete it.',
};

const ANSWERED: Readonly<Record<OutcomeResult, string>> = {
  deleted: 'The API server deleted it.',
  terminating: 'The API server accepted the request, and began to delete it.',
  absent: 'NotFound: it was already gone.',
  conflict: 'Conflict: it had changed, so nothing was deleted.',
  failed: 'Failed',
  unrecorded: 'No reply is on record: the worker stopped, or lost the store.',
};

const TO_WRITE: Readonly<Record<Verb, string>> = {
  finalize: 'Put the finalizer on it',
  release: 'Take the finalizer off',
  create: 'Create it',
  update: 'Update it',
};

const WRITTEN: Readonly<Record<WriteResult, string>> = {
  ...ANSWERED,
  done: 'The API server carried it out.',
  conflict: 'Conflict: it had changed, so nothing was written.',
};

/** One record, as a sentence in an object's story. */
export function narrate(entry: Entry, role?: string): string {
  if (role === 'budget' && entry.type === 'decision')
    return `With ${describeObject(entry.target)}, the rule went over its budget.`;
  switch (entry.type) {
    case 'rule': {
      const source = entry.source === 'file' ? entry.origin : 'the cluster';
      return `${entry.name} took effect, from ${source}: ${entry.spec?.mode}, grace ${entry.spec?.grace}.`;
    }
    case 'observed':
      return `${describeObject(entry)} was ${entry.terminating ? 'terminating' : 'seen'} at version ${entry.resourceVersion}.`;
    case 'gone':
      return `${describeObject(entry)} ${narrateAbsence(entry)}`;
    case 'read':
      return `A live ${entry.name === '' ? 'list' : 'read'} of ${describeObject(entry)} ${narrateRead(entry)}`;
    case 'listed': {
      const failed = entry.lists.filter(({ failure }) => failure).map(({ kind }) => kind);
      const where = ['', '*'].includes(entry.namespace) ? 'across the cluster' : `in ${entry.namespace}`;
      const kinds =
        entry.lists.length === 1 ? `${entry.lists[0]?.kind} was` : `${entry.lists.length} kinds were`;
      return `${kinds} listed live ${where}.${failed.length > 0 ? ` That failed for ${listed(failed)}.` : ''}`;
    }
    case 'approval':
      return `${entry.by.username} approved it${entry.holds.length > 1 ? `, among ${entry.holds.length}` : ''}.`;
    case 'paused':
      return `${entry.by.username} paused all writes${entry.note === null ? '.' : `: ${entry.note}`}`;
    case 'clock':
      return describeOffset(entry.offsetMs);
    case 'coverage':
      return `${entry.kind} became ${entry.state}. ${entry.failure?.message ?? ''}`.trim();
    case 'teardown':
      return `${entry.by.username} began a teardown of ${listed(entry.sources)}, with ${entry.plan.steps.filter(({ action }) => action === 'delete').length} to delete.`;
    case 'decision':
    case 'teardown-decision':
      return `${DECIDED[entry.action]} ${entry.detail}`;
    case 'attempt':
      return `DELETE, only if the uid is ${entry.target.uid} and the version is ${entry.target.resourceVersion}.`;
    case 'write-decision':
      return `${narrateWrite(entry)} ${entry.detail}`.trim();
    case 'write-attempt':
      return entry.verb === 'create'
        ? `POST ${describeObject(entry.target)}, from generate[${entry.template}] for ${describeObject(entry.trigger)}.`
        : `PATCH, only if the uid is ${entry.target.uid} and the version is ${entry.target.resourceVersion}.`;
    case 'outcome':
    case 'write-outcome':
      if (!entry.failure) return entry.type === 'outcome' ? ANSWERED[entry.result] : WRITTEN[entry.result];
      return `${ANSWERED.failed} (${entry.failure.reason}): ${entry.failure.message} The retry is due at ${entry.retryAt}.`;
    case 'release':
      return `${entry.by.username} ran release-finalizers on it, at version ${entry.target.resourceVersion}.`;
    case 'restore-attempt':
      return `${entry.by.username} set out to restore it, as it was at record ${entry.source}.`;
    case 'restore-outcome':
      if (entry.failure) return `${ANSWERED.failed} (${entry.failure.reason}): ${entry.failure.message}`;
      return entry.createdUid
        ? `It was created again, with the uid ${entry.createdUid}.`
        : 'Its name was taken, so nothing was written.';
    case 'rule-removed':
      return `${entry.name} was removed.`;
    default:
      return entry.type;
  }
}

function narrateWrite({ action, verb }: EntryOf<'write-decision'>): string {
  if (action === 'write' || action === 'dry-run')
    return `${verb && TO_WRITE[verb]}${action === 'dry-run' ? ', were this not a dry run' : ''}.`;
  return action === 'none' ? '' : action === 'hold' ? DECIDED.hold : DECIDED.wait;
}

function narrateAbsence({ evidence, notBefore }: EntryOf<'gone'>): string {
  const when = notBefore ? ` It went between ${notBefore} and now (inferred).` : ' (inferred)';
  switch (evidence) {
    case 'event':
      return 'was deleted, as the watch reported.';
    case 'list':
      return `was missing from a complete list.${when}`;
    case 'not-found':
      return 'no longer exists, as the API server answered.';
    case 'crd-removed':
      return `went with its CRD.${when}`;
    case 'epoch':
      return `was missing after the cluster was restored to an earlier time.${when}`;
  }
}

function narrateRead({ result, foundUid, unseenUids, failure }: EntryOf<'read'>): string {
  if (result === 'listed') return `found ${unseenUids.length || 'none'} that the log had not seen.`;
  if (result === 'absent') return 'answered NotFound.';
  return result === 'present' ? `found the uid ${foundUid}.` : `failed: ${failure?.message}`;
}
