import type { Candidate } from '@sexton/guards';
import { describeObject, type Evidence, type Finding, isApprovable, nameOf } from '@sexton/model';
import { followLink } from './follow-link.ts';
import { intentOf } from './links/kyverno-intent.ts';
import { readKyvernoLink } from './links/kyverno-link.ts';

/**
 * `from: Kyverno`: what Kyverno itself should have deleted. Under `synchronize` a downstream goes
 * with its trigger, and with its policy too unless it is a clone or is meant to outlive it.
 */
export function findKyvernoLeftover(subject: Candidate): Finding | null {
  const link = readKyvernoLink(subject);
  if (!link) return null;
  const intent = intentOf(subject, link);
  const name = describeObject(intent.policy);
  const cited: Evidence[] =
    intent.type === 'unknown' ? [] : [{ role: 'policy', position: intent.policy.position }];
  const citing = (finding: Finding): Finding => ({
    ...finding,
    evidence: [...(finding.evidence ?? []), ...cited],
  });

  if (intent.type === 'stays')
    return citing({
      action: 'none',
      reason: 'orphan-intended',
      detail: `Its policy, ${name}, ${intent.because}.`,
    });
  if (intent.type === 'goes-with-policy') {
    const trigger = { ...nameOf(intent.policy), uid: null };
    const finding = followLink(subject, { trigger, lookalikes: [] }, 'policy');
    return citing(finding.reason === 'trigger-gone' ? { ...finding, reason: 'policy-gone' } : finding);
  }

  if ('action' in link.named) return link.named;
  const finding = followLink(subject, link.named, 'trigger');
  if (intent.type !== 'unknown') return citing(finding);
  if (!finding.since && !isApprovable(finding.reason)) return finding;
  const detail = `Whether its policy, ${name}, means it to stay is unknown: ${intent.because}.`;
  return { ...finding, doubt: { reason: 'policy-unknown', detail } };
}
