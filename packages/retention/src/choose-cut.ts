import { recordsOfType, type Snapshot } from '@sexton/engine';
import type { Cut, Instant } from '@sexton/model';
import { lastPositionBy } from '@sexton/queries';

/** The last record up to a time that is not past the basis of any later decision. Null if that drops nothing. */
export async function chooseCut(snapshot: Snapshot, before: Instant): Promise<Cut | null> {
  const [pruning] = await snapshot.select('prunings');
  let position = await lastPositionBy(snapshot, before);
  // A step that is being worked out has a basis no earlier than the end of the last, or the election.
  const [planner] = await snapshot.select('leaders', { where: { role: 'planner', active: true } });
  if (planner) {
    const [last] = await recordsOfType(snapshot, 'step', { descending: true, limit: 1 });
    position = Math.min(position, Math.max(planner.term, last ? last.position + last.entry.decisions : 0));
  }
  // Bases only grow, and never fall within a step.
  const [next] = await recordsOfType(snapshot, 'step', { after: position, limit: 1 });
  position = Math.min(position, next?.entry.basis ?? position);

  const [record] =
    position > (pruning?.cut.position ?? 0)
      ? await snapshot.records({ positions: [position], limit: 1 })
      : [];
  return record ? { position, hash: record.hash, at: record.at } : null;
}
