import { addressOf, elapsedMs, type Link } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { rowOf, type View } from './tables/view.ts';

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
