import { addressOf, elapsedMs, type Link } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { rowOf, type View } from './tables/view.ts';

/** Longer than the interval at which GitOps tools usually put an object back. */
const RECREATED_WITHIN_MS = 900_000;

/** The uid of the trigger that a link refers to. */
export function triggerUidOf(view: View, link: Link | null | undefined): string | null {
  return link ? (link.trigger.uid ?? rowOf(view, 'names', addressOf(link.trigger))?.uid ?? null) : null;
}

/** How many objects of this name Sexton has deleted in a row. A new trigger starts the count again. */
export function earlierDeletionsOf(
  view: View,
  object: Row<'objects'>,
  link: Link | null | undefined,
): number {
  const last = rowOf(view, 'fights', addressOf(object));
  if (!last) return 0;
  if (last.uid === object.uid) return last.earlier;
  const isRecreated = elapsedMs(last.at, object.firstSeenAt) <= RECREATED_WITHIN_MS;
  return isRecreated && last.triggerUid === triggerUidOf(view, link) ? last.earlier + 1 : 0;
}
