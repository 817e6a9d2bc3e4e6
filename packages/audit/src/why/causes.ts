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
  for (const { name, link, certainty } of await stepsBackFrom(snapshot, object, decision)) {
    const where = { uid: name.uid ?? '' };
    const [deletion] = await snapshot.select('deletions', { where });
    const own = deletion && isSextons(deletion) ? deletion : undefined;
    const [cause] = await snapshot.select('objects', { where });
    causes.push({
      ...toRef(name),
      link,
      certainty,
      at: deletion?.at ?? null,
      rule: own?.rule ?? null,
      teardown: own?.rule === null ? await snapshot.evaluate((view) => teardownOf(view, own.uid)) : null,
      actor: cause ? await deleterOf(snapshot, cause) : null,
    });
  }
  return causes;
}

/** The bare chain of causes. */
export async function stepsBackFrom(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: EntryOf<'decision'> | undefined,
  stepFrom = (cause: Row<'objects'>): Promise<Step | undefined> => nearestStepOf(snapshot, cause),
): Promise<Step[]> {
  const steps: Step[] = [];
  let step = await causeOf(snapshot, object, decision);
  while (step && steps.length < MAX_CAUSES) {
    const { uid } = step.name;
    if (uid === object.uid || steps.some(({ name }) => name.uid === uid)) break;
    steps.push(step);
    const [next] = await snapshot.select('objects', { where: { uid: uid ?? '' } });
    step = next && (await stepFrom(next));
  }
  return steps;
}

/** What took an object with it, or was the trigger for which Sexton deleted it. */
export async function nearestStepOf(snapshot: Snapshot, object: Row<'objects'>): Promise<Step | undefined> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  const decision = await decisionAt(snapshot, deletion && isSextons(deletion) ? deletion.decision : null);
  return causeOf(snapshot, object, decision);
}

export type Step = Pick<Cause, 'link' | 'certainty'> & { readonly name: TriggerRef };

async function causeOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: EntryOf<'decision'> | undefined,
): Promise<Step | undefined> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  const isOthers = deletion && (object.goneAt !== null || object.terminating) && !isSextons(deletion);
  const cascade = isOthers ? await cascadeOf(snapshot, object) : undefined;
  // Whoever asked for this very object to go was no cascade, whatever went before it.
  if (isOthers && (cascade || decision?.link) && (await deleterOf(snapshot, object))) return undefined;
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
