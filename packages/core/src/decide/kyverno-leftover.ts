import { describeObject } from '../objects/describe.ts';
import type { Row } from '../tables/tables.ts';
import {
  coverageOf,
  definitionOf,
  inThisEpoch,
  kindNamed,
  objectNamed,
  rowOf,
  type View,
} from '../tables/view.ts';
import type { Case } from './case.ts';
import { followLink } from './follow-link.ts';
import { isApprovable } from './guards/guard-table.ts';
import { type KyvernoLink, readKyvernoLink } from './links/kyverno-link.ts';
import type { PolicyRule } from './links/kyverno-policy.ts';
import type { Evidence, Finding } from './verdict.ts';

type Intent =
  | (PolicyRule & { readonly type: 'known'; readonly policy: Row<'objects'> })
  | { readonly type: 'unknown'; readonly because: string };

/**
 * `from: Kyverno`: what Kyverno itself should have deleted. Under `synchronize` a downstream goes
 * with its trigger, and with its policy too unless it is a clone or is meant to outlive it.
 */
export function findKyvernoLeftover(subject: Case): Finding | null {
  const link = readKyvernoLink(subject);
  if (!link) return null;
  const intent = intentOf(subject, link);
  const name = describeObject(link.policy);
  const policy = intent.type === 'known' ? intent.policy : undefined;
  const outlives = intent.type === 'known' && (intent.outlivesPolicy || link.isClone);
  const cited: Evidence[] = policy ? [{ role: 'policy', position: policy.position }] : [];
  const citing = (finding: Finding): Finding => ({
    ...finding,
    evidence: [...(finding.evidence ?? []), ...cited],
  });
  const intended = (why: string): Finding =>
    citing({ action: 'none', reason: 'orphan-intended', detail: `Its policy, ${name}, ${why}` });

  if (intent.type === 'known' && !intent.synchronize)
    return intended('does not synchronize it, and so means it to stay.');
  if (policy?.goneAt && outlives) return intended('is gone, and meant it to stay.');
  if (policy?.goneAt) {
    const finding = followLink(subject, { trigger: { ...link.policy, uid: null }, lookalikes: [] }, 'policy');
    return citing(finding.reason === 'trigger-gone' ? { ...finding, reason: 'policy-gone' } : finding);
  }

  if ('action' in link.named) return link.named;
  const finding = followLink(subject, link.named, 'trigger');
  if (intent.type === 'known') return citing(finding);
  if (!finding.since && !isApprovable(finding.reason)) return finding;
  const detail = `Whether its policy, ${name}, means it to stay is unknown: ${intent.because}.`;
  return { ...finding, doubt: { reason: 'policy-unknown', detail } };
}

function intentOf({ view, object }: Case, { policy: name, ruleName }: KyvernoLink): Intent {
  const unknown = (because: string): Intent => ({ type: 'unknown', because });
  const state = coverageOf(view, name)?.state;
  const policy = inThisEpoch(view, objectNamed(view, name));
  // Uninstalling Kyverno takes every policy with it, and says nothing of what they generated.
  if (state === 'removed') return unknown('that kind was removed from the cluster');
  if (state === 'blind') return unknown('Sexton cannot see that kind at present');
  const isEarlierLife = policy?.goneAt && object.createdAt && policy.goneAt < object.createdAt;
  if (!state || !policy || isEarlierLife) return unknown('Sexton never saw it');
  if (policy.goneAt && hasLostItsCrd(view, policy)) return unknown('it went with its CRD');
  // A policy is retired by setting it to orphan and then deleting it. Both can fall in one gap.
  if (policy.goneAt && policy.goneEvidence !== 'event')
    return unknown('it went unseen, and may have been changed first');
  const rule = rowOf(view, 'policies', policy.uid)?.rules.find((each) => each.name === ruleName);
  return rule ? { ...rule, type: 'known', policy } : unknown(`it has no generate rule named ${ruleName}`);
}

/** A reinstall brings the CRD back before the policies. */
function hasLostItsCrd(view: View, policy: Row<'objects'>): boolean {
  const info = kindNamed(view, policy.kind);
  const crd = info && definitionOf(view, info);
  if (!crd) return false;
  const isLater = crd.createdAt !== null && policy.createdAt !== null && crd.createdAt > policy.createdAt;
  return crd.terminating || crd.goneAt !== null || isLater;
}
