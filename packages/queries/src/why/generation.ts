import { describeObject, FINALIZER_SLOT, type Instant } from '@sexton/model';
import { isManaged, rowOf, slotOf, type View } from '@sexton/state';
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

  const made = identity && `The rule ${identity.rule} made it, for ${describeObject(identity.trigger)}`;
  const [first] = writes;
  const standing = identity
    ? {
        rule: identity.rule,
        reason: managed ? 'generated' : 'orphaned',
        detail: managed
          ? `${made}. ${own ? first?.detail : ''}`.trim()
          : `${made}, and no longer answers for it.`,
      }
    : first && { rule: first.rule, reason: 'trigger', detail: `It is a trigger of the rule ${first.rule}.` };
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
