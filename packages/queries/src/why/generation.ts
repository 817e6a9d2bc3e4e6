import { describeObject, FINALIZER_SLOT, type Instant } from '@sexton/model';
import { controllerOf, isManaged, rowOf, ruleNamed, slotOf, type View } from '@sexton/state';
import { toWriteItem } from '../generated.ts';
import { toRef } from '../object-ref.ts';
import { causeOfWait } from '../status/generation.ts';
import type { Why } from './report.ts';

export interface GenerationFacts extends Pick<Why, 'generatedBy' | 'writes'> {
  /** Where the records of its writes are, if it is a downstream. */
  readonly origin: { readonly trigger: string; readonly slot: string; readonly attempt: number } | undefined;
  /** For an object that no rule is deleting: how it stands as a downstream or a trigger. */
  readonly standing: { readonly rule: string; readonly reason: string; readonly detail: string } | undefined;
  /** Why Sexton's finalizer is still on it, if it should be off. */
  readonly wait: string | undefined;
}

export function describeRule(view: View, name: string | undefined): string {
  return `the ${controllerOf(ruleNamed(view, name ?? '')) ? 'controller' : 'rule'} ${name}`;
}

export function generationOf(view: View, uid: string, now: Instant): GenerationFacts {
  const identity = rowOf(view, 'generated', uid);
  const origin = identity && {
    trigger: identity.triggerUid,
    slot: slotOf(identity.rule, identity),
    attempt: identity.attempt,
  };
  const own =
    origin &&
    view
      .rows('writes', origin.trigger)
      .find(({ slot, target }) => slot === origin.slot && target.uid === uid);
  const slots = view.rows('writes', uid).toSorted((a, b) => (a.slot < b.slot ? -1 : 1));
  const finalizer = slots.find(({ slot }) => slot === FINALIZER_SLOT);
  const isWaiting = finalizer && finalizer.verb !== 'finalize' && finalizer.action !== 'none';
  const managed = identity !== undefined && identity.closedAs === null && isManaged(view, identity);
  const writes = [...(own ? [own] : []), ...slots].map((row) => toWriteItem(view, row));

  const made =
    identity &&
    `T${describeRule(view, identity.rule).slice(1)} made it, for ${describeObject(identity.trigger)}`;
  const [first] = writes;
  const stops = slots.filter(
    ({ reason }) => reason === 'reconcile-failed' || reason === 'controller-missing',
  );
  const triggering = (rule: string | undefined): GenerationFacts['standing'] => {
    const detail = [
      `It is a trigger of ${describeRule(view, rule)}.`,
      ...stops.map((row) => row.detail),
    ].join(' ');
    return rule === undefined ? undefined : { rule, reason: 'trigger', detail };
  };
  const standing = identity
    ? {
        rule: identity.rule,
        reason: managed ? 'generated' : 'orphaned',
        detail: managed
          ? `${made}. ${own ? first?.detail : ''}`.trim()
          : `${made}, and no longer answers for it.`,
      }
    : triggering(first?.rule ?? view.rows('reconciliations', uid)[0]?.rule);
  return {
    generatedBy: identity
      ? { rule: identity.rule, template: identity.template, trigger: toRef(identity.trigger), managed }
      : null,
    writes,
    origin,
    standing,
    wait: isWaiting ? `Sexton's finalizer is on it. ${causeOfWait(view, finalizer, now).detail}` : undefined,
  };
}
