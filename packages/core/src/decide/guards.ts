import { digText } from '../json/json.ts';
import { CLEANUP_RULE } from '../kinds/kind.ts';
import { MARKS } from '../objects/marks.ts';
import type { ConditionResult } from '../rules/condition.ts';
import type { Row } from '../tables/tables.ts';
import { coverageOf } from '../tables/view.ts';
import type { Case } from './case.ts';
import type { Finding } from './verdict.ts';

/** Once an object's grace period has begun, the first guard that objects turns it into a hold. */
export function applyGuards(subject: Case, finding: Finding): Finding {
  if (!finding.since) return finding;
  const hold = keepMark(subject) ?? staleView(subject);
  if (!hold) return finding;
  const evidence = [...(finding.evidence ?? []), ...(hold.evidence ?? [])];
  return { ...hold, link: finding.link, since: finding.since, evidence };
}

/** Whoever wrote `keep: "yes"`, or set a label instead, meant to keep it. */
function keepMark({ body }: Case): Finding | null {
  const kept = ['annotations', 'labels'].some((section) => {
    const value = digText(body, 'metadata', section, MARKS.keep);
    return value !== undefined && value.trim().toLowerCase() !== 'false';
  });
  const detail = `It is marked ${MARKS.keep}. Remove the mark to let the rule delete it.`;
  return kept ? { action: 'hold', reason: 'keep', detail } : null;
}

export function unansweredCondition(condition: ConditionResult | null): Finding | null {
  if (condition?.type === 'error') {
    return {
      action: 'hold',
      reason: 'condition-error',
      detail: `The rule's condition failed: ${condition.message}.`,
    };
  }
  if (condition?.type !== 'redacted') return null;
  const detail = `The rule's condition reads ${condition.pointer}, whose value Sexton does not store.`;
  return { action: 'hold', reason: 'condition-redacted', detail };
}

/** Unseen, the object may have gained a keep mark, and a rule in the cluster may have been removed. */
function staleView({ view, object, rule }: Case): Finding | null {
  const needed = rule.source === 'cluster' ? [object, { kind: CLEANUP_RULE, namespace: '' }] : [object];
  const blind = needed
    .map((scope) => coverageOf(view, scope))
    .find((coverage) => coverage?.state === 'blind');
  return blind ? blindTo(blind) : null;
}

export function blindTo({ kind, position }: Row<'coverage'>): Finding {
  const detail = `Sexton cannot see ${kind} at present. Run "sexton status" for the cause.`;
  return { action: 'hold', reason: 'kind-blind', detail, evidence: [{ role: 'coverage', position }] };
}
