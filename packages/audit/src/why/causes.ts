import type { Row, TriggerRef } from '@sexton/core';
import { decodeRecord, type EntryOf, type Snapshot } from '@sexton/core';
import { deleterOf, isSextons } from '../actors/deleter.ts';
import { toRef } from '../generated.ts';
import { cascadeOf } from './cascade.ts';
import type { Cause } from './report.ts';
import { teardownOf } from './teardown.ts';

const MAX_CAUSES = 50;

export async function decisionAt(
  snapshot: Snapshot,
  position: number | null | undefined,
): Promise<EntryOf<'decision'> | undefined> {
  const [stored] = position ? await snapshot.records({ positions: [position], limit: 1 }) : [];
  const entry = stored && decodeRecord(stored).entry;
  return entry?.type === 'decision' ? entry : undefined;
}

/** What led to an object's deletion, nearest first, as far back as the log shows. `decision` is the one that stands for it. */
export async function causesOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: EntryOf<'decision'> | undefined,
): Promise<Cause[]> {
  const causes: Cause[] = [];
  let step = await causeOf(snapshot, object, decision);
  while (step && causes.length < MAX_CAUSES) {
    const { uid } = step.name;
    if (uid === object.uid || causes.some((cause) => cause.uid === uid)) break;
    const [deletion] = await snapshot.select('deletions', { where: { uid: uid ?? '' } });
    const own = deletion && isSextons(deletion) ? deletion : undefined;
    const teardown = own?.rule === null ? await snapshot.evaluate((view) => teardownOf(view, own.uid)) : null;
    const [next] = await snapshot.select('objects', { where: { uid: uid ?? '' } });
    const { link, certainty } = step;
    const actor = next ? await deleterOf(snapshot, next) : null;
    causes.push({
      ...toRef(step.name),
      link,
      certainty,
      at: deletion?.at ?? null,
      rule: own?.rule ?? null,
      teardown,
      actor,
    });
    step = next && (await causeOf(snapshot, next, await decisionAt(snapshot, own?.decision)));
  }
  return causes;
}

/** The uid of what took an object with it, or was its trigger. */
export async function nearestCauseOf(snapshot: Snapshot, object: Row<'objects'>): Promise<string | null> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  const decision = await decisionAt(snapshot, deletion && isSextons(deletion) ? deletion.decision : null);
  return (await causeOf(snapshot, object, decision))?.name.uid ?? null;
}

type Step = Pick<Cause, 'link' | 'certainty'> & { readonly name: TriggerRef };

async function causeOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: EntryOf<'decision'> | undefined,
): Promise<Step | undefined> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  const isOthers = deletion && (object.goneAt !== null || object.terminating) && !isSextons(deletion);
  // Whoever asked for this very object to go was no cascade, whatever went before it.
  if (isOthers && (await deleterOf(snapshot, object))) return undefined;
  const cascade = isOthers ? await cascadeOf(snapshot, object) : undefined;
  if (cascade) return { ...cascade, name: cascade.object };
  if (!decision?.link || !decision.since) return undefined;
  const end = decision.evidence.find(({ role }) => role === 'trigger');
  const [tombstone] = end ? await snapshot.records({ positions: [end.position], limit: 1 }) : [];
  const { trigger } = decision.link;
  return {
    name: { ...trigger, uid: trigger.uid ?? tombstone?.subject ?? null },
    link: 'trigger',
    certainty: 'recorded',
  };
}
