import type { Snapshot } from '@sexton/engine';
import type { Row } from '@sexton/state';
import { z } from 'zod';
import { objectRef, toRef } from '../object-ref.ts';
import { batched } from './batched.ts';
import { between, LateRecords } from './between.ts';
import { decisionAt, type Step, stepBeforeUid, stepsBackFrom } from './causes.ts';
import { departureOf } from './departure.ts';
import { cause } from './report.ts';
import { teardownThatDeleted } from './teardown.ts';

/** A page with a long chain would hold its square. */
const MAX_LISTED = 50;

export const origin = z.object({
  /** As in `why`, nearest first. Of more than 50, it has the nearest 49 and the last. */
  causes: z.array(objectRef.extend({ link: cause.shape.link })),
  causesTruncated: z.boolean(),
  /** The teardown that deleted it, or the last of its causes. */
  teardown: z.int().nullable(),
  /** If this is set, `at` is only when Sexton learnt of its state. */
  between: between.nullable(),
  /** The resourceVersion at which it went, which orders the members of a cascade. Null if no event has shown that. */
  goneVersion: z.string().nullable(),
});
export type Origin = z.infer<typeof origin>;

/** Where each of some deletions began. Those that share that are one cascade. */
export function originsOf(store: Snapshot, rows: readonly Row<'deletions'>[]): Promise<Origin[]> {
  const snapshot = batched(store);
  const late = new LateRecords(snapshot);
  const known = new Map<string, Promise<Step | undefined>>();
  const stepBefore = (uid: string): Promise<Step | undefined> => {
    const step = known.get(uid) ?? stepBeforeUid(snapshot, uid);
    known.set(uid, step);
    return step;
  };
  return Promise.all(
    rows.map(async (row) => {
      const { uid, decision } = row;
      const [object] = await snapshot.select('objects', { where: { uid } });
      const { steps, isTruncated } = object
        ? await stepsBackFrom(snapshot, object, await decisionAt(snapshot, decision), stepBefore)
        : { steps: [], isTruncated: false };
      const teardown = await snapshot.evaluate((view) =>
        teardownThatDeleted(view, steps.at(-1)?.name.uid ?? uid),
      );
      const listed = steps.toSpliced(MAX_LISTED - 1, steps.length - MAX_LISTED);
      return {
        causes: listed.map(({ name, link }) => ({ ...toRef(name), link })),
        causesTruncated: isTruncated,
        teardown: teardown?.position ?? null,
        between: await late.ofDeletion(row),
        goneVersion: (object && (await departureOf(snapshot, object))?.end?.version) ?? null,
      };
    }),
  );
}
