import type { Candidate } from '@sexton/guards';
import { describeObject, generatesOnDelete, hasChange, type ObjectName } from '@sexton/model';
import {
  bodyOf,
  coverageOf,
  definitionOf,
  inThisEpoch,
  kindNamed,
  objectNamed,
  type Row,
  rowOf,
  type View,
} from '@sexton/state';
import type { KyvernoLink, PolicyRef } from './kyverno-link.ts';

/** What the policy behind a downstream means to become of it. */
export type Intent =
  | { readonly type: 'stays'; readonly policy: Row<'objects'>; readonly because: string }
  | { readonly type: 'goes-with-trigger' | 'goes-with-policy'; readonly policy: Row<'objects'> }
  | { readonly type: 'unknown'; readonly policy: ObjectName; readonly because: string };

/** Where the labels fit several policies, all that is certain is a wish to keep that they share. */
export function intentOf(subject: Candidate, link: KyvernoLink): Intent {
  const [first = link.policies[0], ...others] = link.policies.filter((each) => mayHaveMade(subject, each));
  const intent = intentOfOne(subject, link, first);
  const isShared = (other: PolicyRef): boolean =>
    intent.type === 'stays' && intentOfOne(subject, link, other).type === 'stays';
  const rival = others.find((other) => !isShared(other));
  return rival
    ? { type: 'unknown', policy: first, because: `its labels fit ${describeObject(rival)} as well` }
    : intent;
}

/** A policy is ruled out only by a complete view of its kind, or by a cluster that has no such kind. */
function mayHaveMade({ view, object }: Candidate, name: PolicyRef): boolean {
  const policy = inThisEpoch(view, objectNamed(view, name));
  if (policy && !wentBefore(policy, object)) return true;
  const coverage = coverageOf(view, name);
  const isComplete = coverage && coverage.state !== 'blind' && coverage.livePosition !== null;
  return !isComplete && kindNamed(view, name.kind)?.served === true;
}

function intentOfOne({ view, object, decider }: Candidate, link: KyvernoLink, name: PolicyRef): Intent {
  const unknown = (because: string): Intent => ({ type: 'unknown', policy: name, because });
  const state = coverageOf(view, name)?.state;
  const policy = inThisEpoch(view, objectNamed(view, name));
  // Uninstalling Kyverno takes every policy with it, and says nothing of what they generated.
  if (state === 'removed') return unknown('that kind was removed from the cluster');
  if (state === 'blind') return unknown('Sexton cannot see that kind at present');
  if (!state || !policy || wentBefore(policy, object)) return unknown('Sexton never saw it');
  if (policy.goneAt && hasLostItsCrd(view, policy)) return unknown('it went with its CRD');
  // A policy is retired by setting it to orphan and then deleting it. Both can fall in one gap.
  if (policy.goneAt && policy.goneEvidence !== 'event')
    return unknown('it went unseen, and may have been changed first');
  const rule = rowOf(view, 'policies', policy.uid)?.rules.find((each) => each.name === name.ruleName);
  if (!rule) return unknown(`it has no generate rule named ${name.ruleName}`);

  const stays = (because: string): Intent => ({ type: 'stays', policy, because });
  if (!rule.synchronize) return stays('does not synchronize it, and so means it to stay');
  if (policy.goneAt && (rule.outlivesPolicy || link.isClone)) return stays('is gone, and meant it to stay');
  const goes: Intent = { type: policy.goneAt ? 'goes-with-policy' : 'goes-with-trigger', policy };
  if (!hasChange(decider, 'kyverno-intent')) return goes;

  if (!policy.goneAt && generatesOnDelete(policy.kind, bodyOf(view, policy.uid), name.ruleName))
    return stays('generates when a trigger is deleted, and so means it to outlive its trigger');
  if (link.manager !== undefined && link.manager !== 'kyverno')
    return unknown(`the object is labelled as managed by ${link.manager}, and Kyverno leaves those alone`);
  const trigger = 'action' in link.named ? undefined : rowOf(view, 'objects', link.named.trigger.uid ?? '');
  return trigger && wentBefore(trigger, policy)
    ? unknown('it was created after the trigger had gone, so an earlier policy made the object')
    : goes;
}

function wentBefore({ goneAt }: Row<'objects'>, { createdAt }: Row<'objects'>): boolean {
  return goneAt !== null && createdAt !== null && goneAt < createdAt;
}

/** A reinstall brings the CRD back before the policies. */
function hasLostItsCrd(view: View, policy: Row<'objects'>): boolean {
  const info = kindNamed(view, policy.kind);
  const crd = info && definitionOf(view, info);
  if (!crd) return false;
  const isLater = crd.createdAt !== null && policy.createdAt !== null && crd.createdAt > policy.createdAt;
  return crd.terminating || crd.goneAt !== null || isLater;
}
