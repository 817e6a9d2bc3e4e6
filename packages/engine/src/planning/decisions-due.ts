import type { Decision } from '@sexton/model';
import type { View } from '@sexton/state';
import type { Controller } from '../controller.ts';
import { toDecision } from '../entries.ts';

/** The verdicts on an object that differ from what the log already says, as decisions. */
export function decisionsDue(
  controllers: readonly Controller[],
  view: View,
  uid: string,
  { basis, time, decider }: Pick<Decision, 'basis' | 'time' | 'decider'>,
): Decision[] {
  return controllers.flatMap((controller) => {
    const { planning } = controller;
    if (!planning) return [];
    return controller
      .decide(view, planning.subjectFor(uid), time, decider)
      .filter((verdict) => planning.isChanged(view, verdict))
      .map((verdict) => toDecision(controller, verdict, basis, time, decider));
  });
}
