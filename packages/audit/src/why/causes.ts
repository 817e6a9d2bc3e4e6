import { decodeRecord, type EntryOf, type Snapshot } from '@sexton/core';
import { type ObjectRef, toRef } from '../generated.ts';

const MAX_CAUSES = 50;

export async function decisionAt(
  snapshot: Snapshot,
  position: number | null | undefined,
): Promise<EntryOf<'decision'> | undefined> {
  const [stored] = position ? await snapshot.records({ positions: [position], limit: 1 }) : [];
  const entry = stored && decodeRecord(stored).entry;
  return entry?.type === 'decision' ? entry : undefined;
}

/** The trigger whose absence a decision rests on; then its trigger, if a rule deleted it in turn. */
export async function causesOf(
  snapshot: Snapshot,
  first: EntryOf<'decision'> | undefined,
): Promise<ObjectRef[]> {
  const causes: ObjectRef[] = [];
  for (let decision = first; decision?.link && decision.since && causes.length < MAX_CAUSES; ) {
    const { trigger } = decision.link;
    const end = decision.evidence.find(({ role }) => role === 'trigger');
    const [tombstone] = end ? await snapshot.records({ positions: [end.position], limit: 1 }) : [];
    const uid = trigger.uid ?? tombstone?.subject ?? null;
    if (causes.some((cause) => cause.uid === uid)) break;
    causes.push(toRef({ ...trigger, uid }));

    const where = { uid: uid ?? '', state: { in: ['deleted', 'presumed-deleted'] } };
    const [deletion] = await snapshot.select('deletions', { where });
    decision = await decisionAt(snapshot, deletion?.decision);
  }
  return causes;
}
