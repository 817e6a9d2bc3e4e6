import { describeObject } from '../../objects/describe.ts';
import { addressOf } from '../../objects/identity.ts';
import { ownersOf } from '../../objects/owners.ts';
import type { Row } from '../../tables/tables.ts';
import { rowOf, type View } from '../../tables/view.ts';
import { elapsedMs } from '../../time/instant.ts';
import type { Case } from '../case.ts';
import type { Finding, Link, Objection } from '../verdict.ts';

const MAX_LIVES_DELETED = 3;
/** Longer than the interval at which GitOps tools usually put an object back. */
const COMEBACK_WITHIN_MS = 900_000;

/** The life of the trigger that a link means. */
export function triggerUidOf(view: View, link: Link | null | undefined): string | null {
  return link ? (link.trigger.uid ?? rowOf(view, 'names', addressOf(link.trigger))?.uid ?? null) : null;
}

/** How many lives of its name Sexton has deleted in a row. A life with a new trigger is a new story. */
export function livesDeletedBefore(
  view: View,
  object: Row<'objects'>,
  link: Link | null | undefined,
): number {
  const last = rowOf(view, 'fights', addressOf(object));
  if (!last) return 0;
  if (last.uid === object.uid) return last.earlier;
  const isComeback = elapsedMs(last.at, object.firstSeenAt) <= COMEBACK_WITHIN_MS;
  return isComeback && last.triggerUid === triggerUidOf(view, link) ? last.earlier + 1 : 0;
}

export function recreated({ view, object }: Case, { link }: Finding): Objection | null {
  const lives = livesDeletedBefore(view, object, link);
  if (lives < MAX_LIVES_DELETED) return null;
  const detail = `Sexton has deleted it ${lives} times, and each time something created it again. Stop whatever does.`;
  return { reason: 'recreated', detail };
}

/** A controller would only make the object again. One that Sexton has not seen go may be alive. */
export function liveController({ view, object, rule }: Case): Objection | null {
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
