import type { Finding } from '@sexton/model';
import { livesDeletedBefore, ownersOf, rowOf } from '@sexton/state';
import type { Candidate } from './candidate.ts';
import type { Objection } from './objection.ts';

const MAX_DELETIONS_OF_A_NAME = 3;

export function recreated({ view, object }: Candidate, { link }: Finding): Objection | null {
  const deletions = livesDeletedBefore(view, object, link);
  return deletions < MAX_DELETIONS_OF_A_NAME ? null : { reason: 'recreated', deletions };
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
  const { ownerKind: kind, ownerName: name } = owner.reference;
  return {
    reason: 'controller-owned',
    controller: owner.object ?? { kind, namespace: '', name },
    isSeen: !!owner.object,
    evidence: owner.object ? [{ role: 'owner', position: owner.object.position }] : [],
  };
}
