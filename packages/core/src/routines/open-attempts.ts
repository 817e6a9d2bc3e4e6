import { writeAttemptIn } from '../fold/fold-writes.ts';
import type { Snapshot } from '../ports/store.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf, type View } from '../tables/view.ts';

const MAX_OF_EACH = 1000;

export type OpenAttempt = Row<'attempts'> | Row<'write_attempts'>;

/** The oldest requests of either sort that have no outcome yet. */
export async function openAttempts(snapshot: Snapshot): Promise<OpenAttempt[]> {
  const query = { where: { result: null }, orderBy: 'position', limit: MAX_OF_EACH } as const;
  return [...(await snapshot.select('attempts', query)), ...(await snapshot.select('write_attempts', query))];
}

/** An attempt has one outcome: its worker's, or the sweep's if that comes first. */
export function isStillOpen(
  view: View,
  { uid, slot, position }: { uid: string; slot?: string; position: number },
): boolean {
  const attempt = slot === undefined ? rowOf(view, 'attempts', uid) : writeAttemptIn(view, uid, slot);
  return attempt?.position === position && attempt.result === null;
}
