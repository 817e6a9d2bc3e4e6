import { type GenerateRule, wishOf } from '../generate/wish.ts';
import { isJsonObject } from '../json/json.ts';
import { describeObject } from '../objects/describe.ts';
import { addressOf, identityOf } from '../objects/identity.ts';
import { REMOVAL_DOUBTS } from '../rules/removal-doubt.ts';
import type { Row } from '../tables/tables.ts';
import { bodyOf, inThisEpoch, rowOf } from '../tables/view.ts';
import { durationMs } from '../time/duration.ts';
import { latest, plus } from '../time/instant.ts';
import { type Case, precedent } from './case.ts';
import { hasChange } from './decider-version.ts';
import { followLink, linkTo } from './follow-link.ts';
import type { Finding, Reason } from './verdict.ts';

/** Whether a GenerateRule has no more use for an object that it made. Null for as long as it has. */
export function findUnwanted(subject: Case, rule: GenerateRule, identity: Row<'generated'>): Finding | null {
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

function findCause(subject: Case, rule: GenerateRule, identity: Row<'generated'>): Finding | null {
  const { view, object } = subject;
  if (rule.removed) {
    const finding = due(subject, 'rule-deleted', 'Its rule was removed, and has onRuleDelete: Delete.');
    if (!rule.removalDoubt || !hasChange(subject.decider, 'rule-missing')) return finding;
    const detail = `That may be a mistake. ${REMOVAL_DOUBTS[rule.removalDoubt]} To keep it, put the rule back.`;
    return { ...finding, doubt: { reason: 'rule-missing', detail } };
  }
  const trigger = inThisEpoch(view, rowOf(view, 'objects', identity.triggerUid));
  if (!trigger || trigger.goneAt)
    return followLink(subject, { trigger: identity.trigger, lookalikes: [] }, 'trigger');

  const its = `Its trigger, ${describeObject(trigger)},`;
  if (trigger.terminating) return due(subject, 'trigger-terminating', `${its} is being deleted.`, trigger);
  const body = bodyOf(view, trigger.uid);
  const wish = isJsonObject(body) ? wishOf(view, rule, { object: trigger, body }, subject.decider) : null;
  if (wish?.type === 'unmatched')
    return due(subject, 'trigger-unmatched', `${its} no longer matches the rule.`, trigger);
  if (wish?.type !== 'objects' || wish.objects.some((each) => addressOf(each) === addressOf(object)))
    return null;
  return due(subject, 'not-generated', `${its} no longer yields this name.`, trigger);
}

function due(subject: Case, reason: Reason, fact: string, trigger?: Row<'objects'>): Finding {
  const { time, rule } = subject;
  const link = trigger ? linkTo(subject, identityOf(trigger)) : null;
  const since = precedent(subject, link)?.since ?? latest(rule.at, trigger?.changedAt);
  const graceMs = durationMs(rule.spec.grace);
  const dueAt = plus(since, graceMs);
  const known = {
    link,
    since,
    evidence: trigger ? [{ role: 'trigger' as const, position: trigger.position }] : [],
  };
  return graceMs > 0 && time < dueAt
    ? {
        action: 'wait',
        reason: 'grace',
        detail: `${fact} The grace period ends at ${dueAt}.`,
        wakeAt: dueAt,
        ...known,
      }
    : { action: 'delete', reason, detail: fact, ...known };
}
