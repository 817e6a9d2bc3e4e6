import type { Row, Snapshot } from '@sexton/core';
import { z } from 'zod';
import { isSextons } from '../actors/deleter.ts';
import { objectRef, toRef } from '../generated.ts';
import { batched } from './batched.ts';
import { decisionAt, nearestStepOf, type Step, stepsBackFrom } from './causes.ts';
import { teardownOf } from './teardown.ts';

export const origin = z.object({
  /** As in `why`, nearest first. */
  causes: z.array(objectRef),
  /** The teardown that deleted it, or the last of its causes. */
  teardown: z.int().nullable(),
});
export type Origin = z.infer<typeof origin>;

/** Where each of some deletions began. Those that share that are one cascade. */
export function originsOf(store: Snapshot, rows: readonly Row<'deletions'>[]): Promise<Origin[]> {
  const snapshot = batched(store);
  const known = new Map<string, Promise<Step | undefined>>();
  const stepFrom = (cause: Row<'objects'>): Promise<Step | undefined> => {
    const step = known.get(cause.uid) ?? nearestStepOf(snapshot, cause);
    known.set(cause.uid, step);
    return step;
  };
  return Promise.all(
    rows.map(async ({ uid, decision }) => {
      const [object] = await snapshot.select('objects', { where: { uid } });
      const steps = object
        ? await stepsBackFrom(snapshot, object, await decisionAt(snapshot, decision), stepFrom)
        : [];
      const [first] = await snapshot.select('deletions', { where: { uid: steps.at(-1)?.name.uid ?? uid } });
      const teardown =
        first?.rule === null && isSextons(first)
          ? await snapshot.evaluate((view) => teardownOf(view, first.uid))
          : null;
      return { causes: steps.map(({ name }) => toRef(name)), teardown: teardown?.position ?? null };
    }),
  );
}
