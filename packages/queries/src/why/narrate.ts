import { describeOffset, namespaceOfUnrecorded } from '@sexton/guards';
import {
  type Action,
  type Attempt,
  controllerIn,
  type Decision,
  describeObject,
  type Entry,
  type EntryOf,
  EXTERNAL_RESOURCE,
  isDecisionOf,
  isGenerateSlot,
  isOfGeneration,
  type Outcome,
  type OutcomeResult,
  SLOTS,
  type Verb,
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
  done: 'The API server carried it out.',
  absent: 'NotFound: it was already gone.',
  conflict: 'Conflict: it had changed, so nothing was deleted.',
  failed: 'Failed',
  unrecorded: 'No reply is on record: its process stopped, or lost the store.',
};

const CALLED: Readonly<Partial<Record<OutcomeResult, string>>> = {
  deleted: 'The call succeeded.',
  done: 'The call succeeded.',
  absent: 'It was already gone.',
};

const TO_WRITE: Readonly<Record<Verb, string>> = {
  finalize: 'Put the finalizer on it',
  release: 'Take the finalizer off',
  create: 'Create it',
  update: 'Update it',
  status: 'Write its status',
};

/** One record, as a sentence in an object's story. */
export function narrate(entry: Entry, role?: string, isExternal = false): string {
  if (role === 'budget' && entry.type === 'decision')
    return `With ${describeObject(entry.target)}, the rule went over its budget.`;
  switch (entry.type) {
    case 'rule': {
      const source = entry.source === 'file' ? entry.origin : 'the cluster';
      const hash = controllerIn(entry.spec)?.hash;
      if (hash === null) return `Sexton started without the controller ${entry.name}.`;
      return `${entry.name} took effect, from ${source}${hash ? `, with the code ${hash}` : ''}: ${entry.spec?.mode}, grace ${entry.spec?.grace}.`;
    }
    case 'observed':
      if (entry.kind === EXTERNAL_RESOURCE) return `${describeObject(entry)} was put on record.`;
      return `${describeObject(entry)} was ${entry.terminating ? 'terminating' : 'seen'} at version ${entry.resourceVersion}.`;
    case 'gone':
      return `${describeObject(entry)} ${entry.kind === EXTERNAL_RESOURCE ? 'no longer exists.' : narrateAbsence(entry)}`;
    case 'read':
      return `A live ${entry.name === '' ? 'list' : 'read'} of ${describeObject(entry)} ${narrateRead(entry)}`;
    case 'listed': {
      const failed = entry.lists.filter(({ failure }) => failure).map(({ kind }) => kind);
      const namespace = namespaceOfUnrecorded(entry.namespace) ?? entry.namespace;
      const where = ['', '*'].includes(namespace) ? 'across the cluster' : `in ${namespace}`;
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
      return `${narrateAction(entry)} ${entry.detail}`.trim();
    case 'attempt':
      return narrateAttempt(entry);
    case 'outcome':
      return (isExternal && CALLED[entry.result]) || narrateOutcome(entry);
    case 'rule-removed':
      return `${entry.name} was removed.`;
    default:
      return entry.type;
  }
}

function narrateAction(decision: Decision): string {
  const { action } = decision;
  if (decision.controller === 'reconcile') return '';
  if (decision.controller !== 'generate')
    return action === 'write' || action === 'look' ? '' : DECIDED[action];
  const { verb } = decision;
  if (action === 'write' || action === 'dry-run')
    return `${verb && TO_WRITE[verb]}${action === 'dry-run' ? ', were this not a dry run' : ''}.`;
  return action === 'none' ? '' : action === 'hold' ? DECIDED.hold : DECIDED.wait;
}

function narrateAttempt(attempt: Attempt): string {
  const { target, effect } = attempt;
  if (attempt.controller === 'restore' && effect === 'patch')
    return `As part of the restore, PATCH ${describeObject(target)}, only at version ${target.resourceVersion}.`;
  if (attempt.controller === 'restore')
    return `${attempt.by.username} set out to restore it, as it was at record ${attempt.source}.`;
  if (attempt.controller === 'release')
    return `${attempt.by.username} ran release-finalizers on it, at version ${target.resourceVersion}.`;
  if (attempt.effect === 'call')
    return `Call ${attempt.call.resource}.${attempt.call.method}, with the key ${attempt.call.key}.`;
  if ('copyOf' in attempt && attempt.copyOf)
    return `${effect === 'create' ? 'POST' : 'PATCH'} ${describeObject(target)}, with the content of ${describeObject(attempt.copyOf)} at version ${attempt.copyOf.resourceVersion}.`;
  return attempt.effect === 'create'
    ? `POST ${describeObject(target)}, ${attempt.template === null ? '' : `from generate[${attempt.template}] `}for ${describeObject(attempt.trigger)}.`
    : `${effect.toUpperCase()}, only if the uid is ${target.uid} and the version is ${target.resourceVersion}.`;
}

function narrateOutcome({ slot, result, written, failure, retryAt }: Outcome): string {
  if (slot === SLOTS.restore && written) return `It was created again, with the uid ${written.uid}.`;
  if (slot === SLOTS.restore && (result === 'conflict' || failure?.reason === 'contended'))
    return 'Its name was taken, so nothing was written.';
  if (result === 'conflict' && slot !== SLOTS.delete)
    return 'Conflict: it had changed, so nothing was written.';
  if (!failure) return ANSWERED[result];
  // A command may give up, and then there is no retry.
  const retry = slot === SLOTS.delete || isGenerateSlot(slot) ? ` The retry is due at ${retryAt}.` : '';
  return `${ANSWERED.failed} (${failure.reason}): ${failure.message}${retry}`;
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

/** The `type` under which an answer lists a record. Null for sealed values, and a decision that says no more than its attempt does. */
export function labelOf(entry: Entry): string | null {
  const { type } = entry;
  if (isDecisionOf(entry, 'reconcile')) return 'reconciliation';
  if (isOfGeneration(entry)) return `write-${type}`;
  if (isDecisionOf(entry, 'teardown')) return 'teardown-decision';
  if (type === 'sealed' || (type === 'decision' && 'by' in entry)) return null;
  const slot = 'slot' in entry && entry.slot;
  if (slot === SLOTS.release) return type === 'attempt' ? 'release' : 'release-outcome';
  if (slot === SLOTS.restorePatch) return `restore-patch-${type}`;
  return slot === SLOTS.restore ? `restore-${type}` : type;
}
