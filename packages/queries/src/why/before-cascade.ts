import type { Snapshot } from '@sexton/engine';
import type { Row } from '@sexton/state';
import { childrenOf } from '../family/relatives.ts';
import { inBatches } from './batched.ts';
import { departureOf, isBefore } from './departure.ts';

const MAX_DESCENDANTS = 2000;

/**
 * The last position at which the log had an object alive, along with all that went after it. Their deletions can
 * have been recorded before its own. Null if nothing has been seen to delete it.
 */
export async function positionBeforeCascade(
  snapshot: Snapshot,
  root: Row<'objects'>,
): Promise<number | null> {
  const start = (await departureOf(snapshot, root))?.start;
  if (!start) return null;
  const met = new Set([root.uid]);
  let first = root.leavingPosition ?? root.gonePosition ?? start.position;
  for (let level = [root.uid]; level.length > 0; ) {
    level = (await childrenOf(snapshot, level))
      .filter((uid) => !met.has(uid))
      .slice(0, MAX_DESCENDANTS - met.size);
    for (const uid of level) met.add(uid);
    const children = await snapshot.select('objects', { where: { uid: { in: level } } });
    const earlier = children.filter(
      (child) => (child.leavingPosition ?? child.gonePosition ?? first) < first,
    );
    for await (const departure of inBatches(snapshot, earlier, departureOf))
      if (departure && isBefore(start, departure.start)) first = Math.min(first, departure.start.position);
  }
  return first - 1;
}
