import { recordAt, type Snapshot } from '@sexton/engine';
import { type DecisionOf, isDecisionOf, type TriggerRef } from '@sexton/model';
import { deleteAttemptOn, ownersOf, type Row, rowOf } from '@sexton/state';
import { deleterOf } from '../actors/deleter.ts';
import { isBySexton } from '../deletion-item.ts';
import { toRef } from '../object-ref.ts';
import { LateRecords } from './between.ts';
import { cascadeOf } from './cascade.ts';
import type { Cause, Why } from './report.ts';
import { teardownThatDeleted } from './teardown.ts';

/** Each costs a dozen queries. */
const MAX_CAUSES = 1000;

export async function decisionAt(
  snapshot: Snapshot,
  position: number | null | undefined,
): Promise<DecisionOf<'cleanup'> | undefined> {
  const entry = (await recordAt(snapshot, position, 'decision'))?.entry;
  return entry && isDecisionOf(entry, 'cleanup') ? entry : undefined;
}

/** What led to an object's deletion, nearest first, as far back as the log shows. `decision` is the one that stands for it. */
export async function causesOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: DecisionOf<'cleanup'> | undefined,
  late = new LateRecords(snapshot),
): Promise<Pick<Why, 'causes' | 'causesTruncated'>> {
  const { steps, isTruncated } = await stepsBackFrom(snapshot, object, decision);
  const causes: Cause[] = [];
  for (const { name, link, certainty } of steps) {
    const where = { uid: name.uid ?? '' };
    const [deletion] = await snapshot.select('deletions', { where });
    const [cause] = await snapshot.select('objects', { where });
    causes.push({
      ...toRef(name),
      link,
      certainty,
      at: deletion?.at ?? null,
      between: await late.ofDeletion(deletion),
      rule: deletion && isBySexton(deletion) ? deletion.rule : null,
      teardown: await snapshot.evaluate((view) => teardownThatDeleted(view, where.uid)),
      actor: cause ? await deleterOf(snapshot, cause) : null,
    });
  }
  return { causes, causesTruncated: isTruncated };
}

/** The bare chain of causes. If it is truncated, its last step is not its root. */
export async function stepsBackFrom(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: DecisionOf<'cleanup'> | undefined,
  stepBefore = (uid: string): Promise<Step | undefined> => stepBeforeUid(snapshot, uid),
): Promise<{ steps: Step[]; isTruncated: boolean }> {
  const steps: Step[] = [];
  const met = new Set<string | null>([object.uid]);
  let step = await causeOf(snapshot, object, decision);
  while (step && !met.has(step.name.uid)) {
    if (steps.length === MAX_CAUSES) return { steps, isTruncated: true };
    steps.push(step);
    met.add(step.name.uid);
    step = await stepBefore(step.name.uid ?? '');
  }
  return { steps, isTruncated: false };
}

export async function stepBeforeUid(snapshot: Snapshot, uid: string): Promise<Step | undefined> {
  const [object] = await snapshot.select('objects', { where: { uid } });
  return object && nearestStepOf(snapshot, object);
}

/** What took an object with it, or was the trigger for which Sexton deleted it. */
export async function nearestStepOf(snapshot: Snapshot, object: Row<'objects'>): Promise<Step | undefined> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  const decision = await decisionAt(snapshot, deletion && isBySexton(deletion) ? deletion.decision : null);
  return causeOf(snapshot, object, decision);
}

export type Step = Pick<Cause, 'link' | 'certainty'> & { readonly name: TriggerRef };

async function causeOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  decision: DecisionOf<'cleanup'> | undefined,
): Promise<Step | undefined> {
  const [deletion] = await snapshot.select('deletions', { where: { uid: object.uid } });
  const isOthers = deletion && (object.goneAt !== null || object.terminating) && !isBySexton(deletion);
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

/** An owner that Sexton had deleted by the time an object went, though the log cannot show that it took the object. */
export async function suspectedOwnerOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
): Promise<Row<'objects'> | undefined> {
  return snapshot.evaluate((view) => {
    const owners = ownersOf(view, object).map((each) => each.object);
    if (owners.some((owner) => owner && !owner.goneAt && !owner.terminating)) return undefined;
    return owners.find((owner) => {
      const uid = owner?.uid ?? '';
      const [deletion, attempt] = [rowOf(view, 'deletions', uid), deleteAttemptOn(view, uid)];
      const leftAt = object.leavingPosition ?? object.gonePosition ?? 0;
      return deletion && isBySexton(deletion) && attempt && attempt.position < leftAt;
    });
  });
}
