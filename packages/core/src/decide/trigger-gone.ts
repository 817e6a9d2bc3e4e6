import { sameJson } from '../json/canonical-json.ts';
import { dig } from '../json/json.ts';
import { addressOf, describeObject } from '../objects/identity.ts';
import type { Row } from '../tables/tables.ts';
import { coverageOf, inThisEpoch, objectNamed, rowOf } from '../tables/view.ts';
import { readAnnotationLink } from './annotation-link.ts';
import type { Case } from './case.ts';
import { confirmAbsence } from './confirm-absence.ts';
import { blindTo } from './guards.ts';
import type { Finding, Link, Reason } from './verdict.ts';

/** `when.triggerGone`: the object names a trigger, and the trigger no longer exists. */
export function findTriggerGone(subject: Case): Finding | null {
  const named = readAnnotationLink(subject);
  if (named === null || 'action' in named) return named;
  const { trigger, lookalikes } = named;
  const { object, standing } = subject;
  const link: Link =
    standing?.link && sameJson(standing.link.trigger, trigger)
      ? standing.link
      : { trigger, position: object.position, at: object.changedAt };
  return { ...findInLog(subject, link, lookalikes), link };
}

/** What the watch has to say. Only if that leaves the trigger absent is the cluster asked. */
function findInLog(subject: Case, link: Link, lookalikes: readonly string[]): Finding {
  const { view, object, body } = subject;
  const { trigger } = link;
  const name = describeObject(trigger);
  const holder = inThisEpoch(view, objectNamed(view, trigger));
  const known = trigger.uid === null ? holder : inThisEpoch(view, rowOf(view, 'objects', trigger.uid));

  if (!known && lookalikes.length > 0) {
    const choices = [`${trigger.kind}.v1`, ...lookalikes].join(' or ');
    return hold(
      'trigger-kind-unknown',
      `Sexton never saw its trigger, whose kind is ambiguous. Write ${choices}.`,
    );
  }
  const coverage = coverageOf(view, trigger);
  if (!coverage) {
    const watchedElsewhere = view.rows('coverage', trigger.kind).some(({ state }) => state !== 'unwatched');
    const advice = watchedElsewhere
      ? `that namespace. Add ${trigger.namespace} to --namespaces.`
      : `that kind. Add ${trigger.kind} to --watch.`;
    return hold('trigger-kind-unwatched', `Its trigger is ${name}, and Sexton does not watch ${advice}`);
  }
  if (known && addressOf(known) !== addressOf(trigger)) {
    return hold(
      'link-invalid',
      `It names ${name} as its trigger, but that uid is ${describeObject(known)}.`,
      known,
    );
  }
  if (known && !known.goneAt) {
    return {
      action: 'none',
      reason: 'trigger-alive',
      detail: `Its trigger, ${name}, exists.`,
      ...citing(known),
    };
  }
  if (holder && !holder.goneAt) {
    return hold('trigger-replaced', `Its trigger, ${name}, now has another uid, ${holder.uid}.`, holder);
  }
  if (coverage.state === 'blind') return blindTo(coverage);
  if (!known && coverage.livePosition === null) {
    return {
      action: 'wait',
      reason: 'trigger-unseen',
      detail: `The first list of ${trigger.kind} is not complete.`,
    };
  }
  // An object of that name that died before the downstream was made was not its trigger.
  const isEarlierLife = known?.goneAt && object.createdAt && known.goneAt < object.createdAt;
  if (trigger.uid === null && (!known || isEarlierLife)) {
    return hold(
      'trigger-never-seen',
      `Its trigger, ${name}, is named without a uid, and Sexton never saw it.`,
    );
  }
  if (!known && dig(body, 'metadata', 'labels', 'velero.io/restore-name') !== undefined) {
    return hold(
      'restored-from-backup',
      `It was restored from a backup, and Sexton never saw its trigger, ${name}.`,
    );
  }
  return confirmAbsence(
    subject,
    link,
    { tombstone: known, successor: holder === known ? undefined : holder },
    coverage,
  );
}

function hold(reason: Reason, detail: string, trigger?: Row<'objects'>): Finding {
  return { action: 'hold', reason, detail, ...(trigger && citing(trigger)) };
}

function citing({ position }: Row<'objects'>): Pick<Finding, 'evidence'> {
  return { evidence: [{ role: 'trigger', position }] };
}
