import { describeObject } from '../../../objects/identity.ts';
import { hasChange } from '../../../records/decider-version.ts';
import type { LinkContext, PolicyIntent, RecordedObject } from '../../link-source.ts';
import type { KyvernoLabels, PolicyRef } from './labels.ts';
import { generatesOnDelete } from './policies.ts';

/**
 * Under `synchronize` a downstream goes with its trigger. It goes with its policy too, unless it is a clone or is
 * meant to outlive it. If the labels fit several policies, the intent is known only if all of them keep the object.
 */
export function intentOf(context: LinkContext, link: KyvernoLabels): PolicyIntent {
  const [first = link.policies[0], ...others] = link.policies.filter((each) => mayHaveMade(context, each));
  const intent = intentOfOne(context, link, first);
  const isShared = (other: PolicyRef): boolean =>
    intent.type === 'stays' && intentOfOne(context, link, other).type === 'stays';
  const other = others.find((each) => !isShared(each));
  return other
    ? { type: 'unknown', policy: first, because: `its labels fit ${describeObject(other)} as well` }
    : intent;
}

/** A policy is ruled out only by a complete view of its kind, or by a cluster that has no such kind. */
function mayHaveMade(context: LinkContext, name: PolicyRef): boolean {
  const policy = context.named(name);
  if (policy && !wentBefore(policy, context.object)) return true;
  const coverage = context.coverageOf(name);
  const isComplete = coverage && coverage.state !== 'blind' && coverage.livePosition !== null;
  return !isComplete && context.isServed(name.kind);
}

function intentOfOne(context: LinkContext, link: KyvernoLabels, name: PolicyRef): PolicyIntent {
  const { object, decider } = context;
  const unknown = (because: string): PolicyIntent => ({ type: 'unknown', policy: name, because });
  const state = context.coverageOf(name)?.state;
  const policy = context.named(name);
  // Uninstalling Kyverno takes every policy with it, and says nothing of what they generated.
  if (state === 'removed') return unknown('that kind was removed from the cluster');
  if (state === 'blind') return unknown('Sexton cannot see that kind at present');
  if (!state || !policy || wentBefore(policy, object)) return unknown('Sexton never saw it');
  if (policy.goneAt && hasLostItsCrd(context, policy)) return unknown('it went with its CRD');
  // A policy is retired by setting it to orphan and then deleting it. Both can happen during one gap in the watch.
  if (policy.goneAt && policy.goneEvidence !== 'event')
    return unknown('it went unseen, and may have been changed first');
  const rule = context.policyRulesOf(policy.uid).find((each) => each.name === name.ruleName);
  if (!rule) return unknown(`it has no generate rule named ${name.ruleName}`);

  const stays = (because: string): PolicyIntent => ({ type: 'stays', policy, because });
  if (!rule.synchronize) return stays('does not synchronize it, and so means it to stay');
  if (policy.goneAt && (rule.outlivesPolicy || link.isClone)) return stays('is gone, and meant it to stay');
  const goes: PolicyIntent = { type: policy.goneAt ? 'goes-with-policy' : 'goes-with-trigger', policy };
  if (!hasChange(decider, 'kyverno-intent')) return goes;

  if (!policy.goneAt && generatesOnDelete(policy.kind, context.bodyOf(policy.uid), name.ruleName))
    return stays('generates when a trigger is deleted, and so means it to outlive its trigger');
  if (link.manager !== undefined && link.manager !== 'kyverno')
    return unknown(`the object is labelled as managed by ${link.manager}, and Kyverno leaves those alone`);
  const trigger = 'action' in link.named ? undefined : context.withUid(link.named.trigger.uid ?? '', 'any');
  return trigger && wentBefore(trigger, policy)
    ? unknown('it was created after the trigger had gone, so an earlier policy made the object')
    : goes;
}

function wentBefore({ goneAt }: RecordedObject, { createdAt }: RecordedObject): boolean {
  return goneAt !== null && createdAt !== null && goneAt < createdAt;
}

/** A CRD that is newer than the policy counts too: a reinstall brings the CRD back before the policies. */
function hasLostItsCrd(context: LinkContext, policy: RecordedObject): boolean {
  const crd = context.crdOf(policy.kind);
  if (!crd) return false;
  const isLater = crd.createdAt !== null && policy.createdAt !== null && crd.createdAt > policy.createdAt;
  return crd.terminating || crd.goneAt !== null || isLater;
}
