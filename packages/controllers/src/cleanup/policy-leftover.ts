import type { Candidate } from '@sexton/guards';
import {
  describeObject,
  type Evidence,
  type Finding,
  isApprovable,
  type LinkContext,
  type LinkSource,
  nameOf,
  none,
} from '@sexton/model';
import { bodyOf, coverageOf, definitionOf, inThisEpoch, kindNamed, objectNamed, rowOf } from '@sexton/state';
import { followLink } from './follow-link.ts';
import { resolveLink } from './resolve-link.ts';

/** For a `from` that names another tool: what that tool's own policy should have deleted. */
export function findPolicyLeftover(subject: Candidate, tool: LinkSource): Finding | null {
  const link = tool.read(linkContextOf(subject));
  if (!link) return null;
  const { intent } = link;
  const cited: Evidence[] =
    intent.type === 'unknown' ? [] : [{ role: 'policy', position: intent.policy.position }];
  const citing = (finding: Finding): Finding => ({
    ...finding,
    evidence: [...(finding.evidence ?? []), ...cited],
  });

  if (intent.type === 'stays')
    return citing(
      none('orphan-intended', `Its policy, ${describeObject(intent.policy)}, ${intent.because}.`),
    );
  if (intent.type === 'goes-with-policy') {
    const trigger = { ...nameOf(intent.policy), uid: null };
    const finding = followLink(subject, { trigger, lookalikes: [] }, 'policy');
    return citing(finding.reason === 'trigger-gone' ? { ...finding, reason: 'policy-gone' } : finding);
  }

  if ('action' in link.named) return link.named;
  const finding = followLink(subject, link.named, 'trigger');
  if (intent.type !== 'unknown') return citing(finding);
  if (!finding.since && !isApprovable(finding.reason)) return finding;
  return { ...finding, doubt: { reason: 'policy-unknown', policy: intent.policy, because: intent.because } };
}

export function linkContextOf(subject: Pick<Candidate, 'view' | 'object' | 'body' | 'decider'>): LinkContext {
  const { view, object, body, decider } = subject;
  return {
    object,
    body,
    decider,
    resolve: (link) => resolveLink(subject, link),
    named: (name) => inThisEpoch(view, objectNamed(view, name)),
    withUid: (uid, epoch) => {
      const found = rowOf(view, 'objects', uid);
      return epoch === 'any' ? found : inThisEpoch(view, found);
    },
    bodyOf: (uid) => bodyOf(view, uid),
    policyRulesOf: (uid) => rowOf(view, 'policies', uid)?.rules ?? [],
    coverageOf: (name) => coverageOf(view, name),
    isServed: (kind) => kindNamed(view, kind)?.served === true,
    crdOf: (kind) => {
      const info = kindNamed(view, kind);
      return info && definitionOf(view, info);
    },
  };
}
