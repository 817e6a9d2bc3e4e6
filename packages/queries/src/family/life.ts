import { describeObject, type EntryOf, type LogRecord, sameJson } from '@sexton/model';
import { listed } from '../caveats.ts';
import { labelOf, narrate } from '../why/narrate.ts';
import type { FamilyEdge, Frame } from './report.ts';

type Version = EntryOf<'observed'>;

/** One object's records, in order, as frames and as edges to its owners. A version that changes neither is left out. */
export function lifeOf(uid: string, records: readonly LogRecord[]): { frames: Frame[]; edges: FamilyEdge[] } {
  const [frames, edges] = [[] as Frame[], [] as FamilyEdge[]];
  let last: Version | undefined;
  let isGone = false;
  for (const { entry, position, at } of records) {
    const type = labelOf(entry);
    if (type === null) continue;
    const base = { position, at, uid, type };
    if (entry.type !== 'observed') {
      if (entry.type !== 'gone' || !isGone)
        frames.push({ ...base, state: entry.type === 'gone' ? 'gone' : null, summary: narrate(entry) });
      isGone ||= entry.type === 'gone';
      continue;
    }
    const owners = new Set(entry.owners.map((owner) => owner.uid));
    for (const edge of edges) if (edge.until === null && !owners.delete(edge.from)) edge.until = position;
    for (const from of owners)
      edges.push({ from, to: uid, link: 'owner', rule: null, since: position, until: null });
    const change = changeOf(isGone ? undefined : last, entry);
    if (change)
      frames.push({
        ...base,
        state: entry.terminating ? 'terminating' : 'alive',
        summary: `${describeObject(entry)} ${change}`,
      });
    [last, isGone] = [entry, false];
  }
  return { frames, edges };
}

function changeOf(
  before: Version | undefined,
  { terminating, finalizers, owners }: Version,
): string | undefined {
  const waits = finalizers.length > 0 ? `waits for ${listed(finalizers)}` : 'has no finalizer';
  if (!before) return terminating ? `was seen terminating, and ${waits}.` : 'was first seen.';
  if (terminating && !before.terminating) return `turned terminating, and ${waits}.`;
  if (terminating && !sameJson(finalizers, before.finalizers)) return `now ${waits}.`;
  if (sameJson(owners, before.owners) && terminating === before.terminating) return undefined;
  return owners.length === 0 ? 'has no owner any more.' : 'changed its owners.';
}
