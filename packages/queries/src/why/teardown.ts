import { person } from '@sexton/model';
import { deleteAttemptOn, rowOf, teardownAt, type View } from '@sexton/state';
import { z } from 'zod';
import { listed } from '../caveats.ts';
import { isBySexton } from '../deletion-item.ts';

const text = z.string();

/** A teardown, and what it made of one object. */
export const teardownRef = z.object({
  position: z.int(),
  at: text,
  by: person,
  sources: z.array(text),
  result: text.nullable(),
  outcome: text.nullable(),
  reason: text,
  detail: text,
});
export type TeardownRef = z.infer<typeof teardownRef>;

/** The teardown that deleted an object or, failing that, the last one to have it in its plan. */
export function teardownOf(view: View, uid: string): TeardownRef | null {
  const steps = view.rows('teardown_steps', uid).toSorted((a, b) => b.teardown - a.teardown);
  const step = steps.find(({ teardown }) => teardown === deleteAttemptOn(view, uid)?.teardown) ?? steps[0];
  const teardown = step && teardownAt(view, step.teardown);
  if (!step || !teardown) return null;
  const { position, at, by, sources, endedAs } = teardown;
  const { reason, detail } = step.outcome === null ? (step.hold ?? step) : step;
  return { position, at, by, sources, result: endedAs, outcome: step.outcome, reason, detail };
}

/** Null unless Sexton deleted the object, and did so in a teardown. */
export function teardownThatDeleted(view: View, uid: string): TeardownRef | null {
  const deletion = rowOf(view, 'deletions', uid);
  return deletion?.rule === null && isBySexton(deletion) ? teardownOf(view, uid) : null;
}

export function describeTeardown({ position, by, sources }: TeardownRef): string {
  return `the teardown #${position} of ${listed(sources)}, which ${by.username} ran`;
}

/** For an object that a teardown had in its plan, and did not delete. */
export function leftBy(teardown: TeardownRef): string {
  const { outcome, result, detail } = teardown;
  if (outcome !== null)
    return `It ended as ${outcome} in ${describeTeardown(teardown)}.${outcome === 'not-started' ? '' : ` ${detail}`}`;
  return `It is in the plan of ${describeTeardown(teardown)}, and ${result === null ? 'that is under way or was killed' : 'that was killed'}. No worker will delete it.`;
}
