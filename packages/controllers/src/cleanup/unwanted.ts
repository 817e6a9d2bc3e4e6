import { type Candidate, previousVerdict } from '@sexton/guards';
import {
  addressOf,
  describeObject,
  durationMs,
  type Evidence,
  EXTERNAL_RESOURCE,
  type Finding,
  hasChange,
  identityOf,
  latest,
  plus,
  type Reason,
  sameJson,
} from '@sexton/model';
import {
  controllerOf,
  deleteAttemptOn,
  externalResourceOf,
  type GenerateRule,
  inThisEpoch,
  type Row,
  rowOf,
  type View,
} from '@sexton/state';
import { desiredStateOf } from '../desired-state/desired-state.ts';
import type { Rendered } from '../desired-state/render.ts';
import { followLink, linkTo } from './follow-link.ts';

/** Why a GenerateRule no longer wants an object that it created. Null if it still does. */
export function findUnwanted(
  subject: Candidate,
  rule: GenerateRule,
  identity: Row<'generated'>,
): Finding | null {
  const found = findCause(subject, rule, identity);
  if (!found) return null;
  const finding: Finding = {
    ...afterLastCall(subject, found),
    ...(controllerOf(rule)?.hash === null && { doubt: { reason: 'rule-missing', removal: 'not-loaded' } }),
    evidence: [{ role: 'creation' as const, position: identity.attempt }, ...(found.evidence ?? [])],
  };
  const { keptBy } = subject.object;
  if (!finding.since || !keptBy || rule.spec.mode !== 'Enforce') return finding;
  const detail = `It is marked ${keptBy}, so the rule has let it go, and its trigger does not wait for it.`;
  return { action: 'none', reason: 'let-go', detail, link: finding.link, evidence: finding.evidence };
}

/** A create that took effect after the removal would be left behind for good. */
function afterLastCall({ view, object, time }: Candidate, finding: Finding): Finding {
  const wakeAt =
    object.kind === EXTERNAL_RESOURCE && externalResourceOf(view, object.uid)?.status.pendingUntil;
  if (finding.action !== 'delete' || !wakeAt || time >= wakeAt) return finding;
  return {
    ...finding,
    action: 'wait',
    reason: 'grace',
    detail: `${finding.detail} Its last call may yet take effect.`,
    wakeAt,
  };
}

function findCause(subject: Candidate, rule: GenerateRule, identity: Row<'generated'>): Finding | null {
  const { view, object } = subject;
  if (rule.removed) {
    const fact = 'Its rule was removed, and has onRuleDelete: Delete.';
    const finding = afterGrace(subject, 'rule-deleted', fact);
    if (!rule.removalDoubt || !hasChange(subject.decider, 'rule-missing')) return finding;
    return { ...finding, doubt: { reason: 'rule-missing', removal: rule.removalDoubt } };
  }
  const trigger = inThisEpoch(view, rowOf(view, 'objects', identity.triggerUid));
  if (!trigger || trigger.goneAt)
    return followLink(subject, { trigger: identity.trigger, lookalikes: [] }, 'trigger');

  const its = `Its trigger, ${describeObject(trigger)},`;
  if (trigger.terminating)
    return afterGrace(subject, 'trigger-terminating', `${its} is being deleted.`, trigger);
  const desired = desiredStateOf(subject, rule, trigger);
  if (desired?.type === 'unmatched')
    return afterGrace(subject, 'trigger-unmatched', `${its} no longer matches the rule.`, trigger);
  if (desired?.type !== 'objects') return null;
  const fact =
    object.kind === EXTERNAL_RESOURCE
      ? whyResourceGoes(view, object, desired.objects)
      : whyObjectGoes(object, desired.objects);
  return fact ? afterGrace(subject, 'not-generated', `${its} ${fact}`, trigger, desired.source) : null;
}

function whyObjectGoes(object: Row<'objects'>, wanted: readonly Rendered[]): string | null {
  return wanted.some((each) => addressOf(each) === addressOf(object)) ? null : 'no longer yields this name.';
}

function whyResourceGoes(view: View, object: Row<'objects'>, wanted: readonly Rendered[]): string | null {
  // A removal whose reply was lost may have worked, so it is seen through even if the resource is wanted again.
  if (deleteAttemptOn(view, object.uid)) return 'did not call for it when its removal began.';
  const { spec, status } = externalResourceOf(view, object.uid) ?? {};
  // Under another name, the same input may well mean the same thing outside.
  if (wanted.some(({ kind, manifest }) => kind === EXTERNAL_RESOURCE && sameJson(manifest.spec, spec)))
    return null;
  return (
    whyObjectGoes(object, wanted) ??
    (status?.confirmed ? null : 'calls for another input, and no create has succeeded.')
  );
}

function afterGrace(
  subject: Candidate,
  reason: Reason,
  fact: string,
  trigger?: Row<'objects'>,
  source?: Row<'reconciliations'>,
): Finding {
  const { time, rule } = subject;
  const link = trigger ? linkTo(subject, identityOf(trigger)) : null;
  const since =
    previousVerdict(subject, link)?.since ?? latest(rule.at, trigger?.changedAt, source?.changedAt);
  const graceMs = durationMs(rule.spec.grace);
  const dueAt = plus(since, graceMs);
  const evidence: Evidence[] = trigger ? [{ role: 'trigger', position: trigger.position }] : [];
  if (source) evidence.push({ role: 'reconciliation', position: source.changedPosition });
  return graceMs > 0 && time < dueAt
    ? { action: 'wait', reason: 'grace', detail: fact, wakeAt: dueAt, link, since, evidence }
    : { action: 'delete', reason, detail: fact, link, since, evidence };
}
