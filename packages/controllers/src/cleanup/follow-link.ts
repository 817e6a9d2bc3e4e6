import { blindTo, type Candidate, isWaived, toHold } from '@sexton/guards';
import {
  addressOf,
  describeObject,
  describeTrigger,
  type Finding,
  hasChange,
  hold,
  howToWatch,
  isRestoredFromBackup,
  type Link,
  type NamedTrigger,
  none,
  type Reason,
  sameJson,
  type TriggerRef,
  wait,
} from '@sexton/model';
import { coverageOf, coveragesOf, inThisEpoch, objectNamed, type Row, rowOf, WHOLE } from '@sexton/state';
import { confirmAbsence } from './confirm-absence.ts';
import { lastChangeOf } from './due.ts';

/** Whether what an object is linked to still exists. `noun` is what that is to the object. */
export function followLink(subject: Candidate, { trigger, lookalikes }: NamedTrigger, noun: string): Finding {
  const link = linkTo(subject, trigger);
  const its = `Its ${noun}, ${describeTrigger(trigger)},`;
  return Object.assign({}, findInLog(subject, link, lookalikes, its), { link });
}

/** A link dates from when the log first showed it. */
export function linkTo(subject: Candidate, trigger: TriggerRef): Link {
  const { object, previous } = subject;
  return previous?.link && sameJson(previous.link.trigger, trigger)
    ? previous.link
    : { trigger, position: object.position, at: lastChangeOf(subject) };
}

/** Looks for the trigger in the log. A live read is requested only if it is not there. */
function findInLog(subject: Candidate, link: Link, lookalikes: readonly string[], its: string): Finding {
  const { view, object, body } = subject;
  const { trigger } = link;
  const holder = inThisEpoch(view, objectNamed(view, trigger));
  const known = trigger.uid === null ? holder : inThisEpoch(view, rowOf(view, 'objects', trigger.uid));
  const applies = (reason: Reason): boolean => !isWaived(subject, link, reason);

  if (!known && lookalikes.length > 0) {
    const choices = [`${trigger.kind}.v1`, ...lookalikes].join(' or ');
    const detail = `Sexton never saw its trigger, whose kind is ambiguous. Write ${choices}.`;
    return hold('trigger-kind-unknown', detail);
  }
  const coverage = coverageOf(view, trigger);
  if (!coverage) {
    const watchedElsewhere = coveragesOf(view, trigger.kind).some(({ state }) => state !== 'unwatched');
    const advice = watchedElsewhere
      ? `a namespace that Sexton does not watch. Add ${trigger.namespace} to --namespaces.`
      : `a kind that Sexton does not watch. ${howToWatch(trigger.kind, rowOf(view, 'cluster', WHOLE)?.ignore)}`;
    return hold('trigger-kind-unwatched', `${its} is ${watchedElsewhere ? 'in' : 'of'} ${advice}`);
  }
  if (known && addressOf(known) !== addressOf(trigger))
    return citing(known, hold('link-invalid', `${its} is given the uid of ${describeObject(known)}.`));
  if (known && !known.goneAt) return citing(known, none('trigger-alive', `${its} exists.`));
  const successor = holder === known ? undefined : holder;
  const confirmation = confirmAbsence(subject, link, { tombstone: known, successor, coverage, its });
  // A read that found it knows more than the watch.
  if (confirmation.action === 'none') return confirmation;
  if (holder && !holder.goneAt && applies('trigger-replaced'))
    return citing(holder, hold('trigger-replaced', `${its} now has another uid, ${holder.uid}.`));
  if (coverage.state === 'blind') return { action: 'hold', ...toHold(blindTo(coverage)) };
  if (!known && coverage.livePosition === null)
    return wait('trigger-unseen', `The first list of ${trigger.kind} is not complete.`);

  // An object of that name that was deleted before the downstream was made was not its trigger.
  const isEarlierLife = known?.goneAt && object.createdAt && known.goneAt < object.createdAt;
  if (trigger.uid === null && (!known || isEarlierLife) && applies('trigger-never-seen'))
    return hold('trigger-never-seen', `${its} is named without a uid, and Sexton never saw it.`);
  // A restore gives every object a new uid, so a trigger that went before it may be next in the backup.
  const mayBeNext = !known || (isEarlierLife && hasChange(subject.decider, 'restored-after-trigger'));
  const isRestored = mayBeNext && trigger.uid !== null && isRestoredFromBackup(body);
  if (isRestored && applies('restored-from-backup') && applies('trigger-replaced')) {
    const detail = `It was restored from a backup. ${its} is not there, and may be restored next.`;
    return hold('restored-from-backup', detail);
  }
  return confirmation;
}

function citing({ position }: Row<'objects'>, { action, reason, detail }: Finding): Finding {
  return { action, reason, detail, evidence: [{ role: 'trigger', position }] };
}
