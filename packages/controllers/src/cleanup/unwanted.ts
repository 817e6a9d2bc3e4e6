import { type Candidate, previousVerdict } from '@sexton/guards';
import {
  addressOf,
  describeObject,
  durationMs,
  type Evidence,
  type Finding,
  hasChange,
  identityOf,
  latest,
  plus,
  type Reason,
} from '@sexton/model';
import { type GenerateRule, inThisEpoch, type Row, rowOf } from '@sexton/state';
import { desiredStateOf } from '../desired-state/desired-state.ts';
import { followLink, linkTo } from './follow-link.ts';

/** Why a GenerateRule no longer wants an object that it created. Null if it still does. */
export function findUnwanted(
  subject: Candidate,
  rule: GenerateRule,
  identity: Row<'generated'>,
): Finding | null {
  const found = findCause(subject, rule, identity);
  if (!found) return null;
  const finding = {
    ...found,
    evidence: [{ role: 'creation' as const, position: identity.attempt }, ...(found.evidence ?? [])],
  };
  const { keptBy } = subject.object;
  if (!finding.since || !keptBy || rule.spec.mode !== 'Enforce') return finding;
  const detail = `It is marked ${keptBy}, so the rule has let it go, and its trigger does not wait for it.`;
  return { action: 'none', reason: 'let-go', detail, link: finding.link, evidence: finding.evidence };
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
  if (desired?.type !== 'objects' || desired.objects.some((each) => addressOf(each) === addressOf(object)))
    return null;
  return afterGrace(subject, 'not-generated', `${its} no longer yields this name.`, trigger);
}

function afterGrace(subject: Candidate, reason: Reason, fact: string, trigger?: Row<'objects'>): Finding {
  const { time, rule } = subject;
  const link = trigger ? linkTo(subject, identityOf(trigger)) : null;
  const since = previousVerdict(subject, link)?.since ?? latest(rule.at, trigger?.changedAt);
  const graceMs = durationMs(rule.spec.grace);
  const dueAt = plus(since, graceMs);
  const evidence: Evidence[] = trigger ? [{ role: 'trigger', position: trigger.position }] : [];
  return graceMs > 0 && time < dueAt
    ? { action: 'wait', reason: 'grace', detail: fact, wakeAt: dueAt, link, since, evidence }
    : { action: 'delete', reason, detail: fact, link, since, evidence };
}
