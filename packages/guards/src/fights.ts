import { describeObject, type Finding, type Objection } from '@sexton/model';
import { livesDeletedBefore, ownersOf, rowOf } from '@sexton/state';
import type { Candidate } from './candidate.ts';

const MAX_LIVES_DELETED = 3;

export function recreated({ view, object }: Candidate, { link }: Finding): Objection | null {
  const lives = livesDeletedBefore(view, object, link);
  if (lives < MAX_LIVES_DELETED) return null;
  const detail = `Sexton has deleted it ${lives} times, and each time something created it again. Stop whatever does.`;
  return { reason: 'recreated', detail };
}

/** A controller would only make the object again. One that Sexton has not seen go may be alive. */
export function liveController({ view, object, rule }: Candidate): Objection | null {
  if (rule.spec.deleteControlled) return null;
  // A template can name the trigger as the controller, though it is Sexton that makes the object.
  const trigger = 'generate' in rule.spec ? rowOf(view, 'generated', object.uid)?.triggerUid : undefined;
  const owner = ownersOf(view, object).find(
    ({ reference, state }) => reference.controller && state !== 'gone' && reference.ownerUid !== trigger,
  );
  if (!owner) return null;
  const name = owner.object
    ? describeObject(owner.object)
    : `${owner.reference.ownerKind} ${owner.reference.ownerName}`;
  return {
    reason: 'controller-owned',
    detail: `Its controller, ${name}, ${owner.object ? 'exists' : 'may exist'}. Set deleteControlled on the rule to delete such objects.`,
    evidence: owner.object ? [{ role: 'owner', position: owner.object.position }] : [],
  };
}
