import { type Decision, type DecisionOf, digestOf, isDecisionOf } from '@sexton/model';
import { controllerOf, ruleNamed, type View } from '@sexton/state';
import type { ReplayReport } from './report.ts';

/** These say what happened to the planner, and not what the code decides. */
const OF_THE_PROCESS = ['timed-out', 'other-code'];

/** A run of `reconcile` is checked in full if its code is given. Without, all that can be checked is that it was due. */
export class ReconcileCheck {
  readonly #unchecked = new Map<string, ReplayReport['unchecked'][number]>();

  get unchecked(): ReplayReport['unchecked'] {
    return [...this.#unchecked.values()];
  }

  /** What a recorded run should be. Other code can reach the same output by other reads, so those do not count. */
  expected(
    view: View,
    recorded: DecisionOf<'reconcile'>,
    position: number,
    found: Decision | undefined,
  ): Decision | undefined {
    if (!found || !isDecisionOf(found, 'reconcile')) return undefined;
    const { reads, readsDigest, action, reason, objectDigest, output, wakeAt } = recorded;
    const isUnchecked = found.reason === 'other-code' || OF_THE_PROCESS.includes(reason);
    if (!isUnchecked) return { ...found, reads, readsDigest };

    const hash = controllerOf(ruleNamed(view, recorded.rule))?.hash ?? null;
    const tally = {
      controller: recorded.rule,
      hash,
      count: 0,
      from: position,
      ...this.#unchecked.get(`${recorded.rule}/${hash}`),
    };
    if (found.reason === 'other-code')
      this.#unchecked.set(`${recorded.rule}/${hash}`, { ...tally, count: tally.count + 1, to: position });
    const outputDigest = output === null ? recorded.outputDigest : digestOf(output);
    return { ...found, reads, readsDigest, action, reason, objectDigest, outputDigest, output, wakeAt };
  }
}
