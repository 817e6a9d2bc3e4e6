import { isReasonToKeep } from '@sexton/controllers';
import type { Identity, ObjectName, Plan, Step, StepOutcome, StepReason } from '@sexton/model';
import { deleteAttemptOn, rowOf, type View } from '@sexton/state';
import { describeWait, type Tracked } from './tracked.ts';

/** What became of one object. */
export interface Ending extends ObjectName, StepReason, Pick<Step, 'uid' | 'source' | 'stage' | 'wave'> {
  readonly outcome: StepOutcome;
  readonly finalizers: readonly string[];
}

const OUTCOMES: Readonly<Record<Step['action'], StepOutcome>> = {
  delete: 'not-started',
  keep: 'kept',
  absent: 'already-absent',
  replaced: 'replaced',
  fail: 'failed',
};

/** How things stand if nothing is sent. */
export function endingsOfPlan({ steps }: Plan): Ending[] {
  return steps.map(({ action, awaits: _, ...step }) => ({
    ...step,
    outcome: OUTCOMES[action],
    finalizers: [],
  }));
}

/** The steps of the plan, and after them any dependents that were waited for in vain. */
export function endingsOfRun(view: View, plan: Plan, tracked: readonly Tracked[]): Ending[] {
  const own = new Map(
    tracked.filter(({ isDependent }) => !isDependent).map((each) => [each.object.uid, each]),
  );
  const endings = endingsOfPlan(plan).map((ending) => {
    const each = own.get(ending.uid ?? '');
    if (!each) return ending;
    // A dead webhook's step has changed since the plan.
    const { stage, wave, reason, detail } = each.step;
    return { ...ending, stage, wave, reason, detail, ...resultOf(view, each) };
  });
  const planned = new Set(plan.steps.map(({ uid }) => uid));
  const stuck = tracked.filter(
    ({ object, state, owner }) =>
      !planned.has(object.uid) && state === 'going' && (owner?.state ?? 'gone') === 'gone',
  );
  return [
    ...endings,
    ...stuck.map((each) => ({
      ...each.object,
      source: null,
      stage: each.step.stage,
      wave: each.step.wave,
      ...waiting(each),
    })),
  ];
}

type Result = Pick<Ending, 'outcome' | 'reason' | 'detail' | 'finalizers'>;

function resultOf(view: View, each: Tracked): Partial<Result> {
  const { state, problem, object, hasSuccessor } = each;
  if (state === 'going') return waiting(each);
  if (state === 'held') return { outcome: problem && isReasonToKeep(problem) ? 'kept' : 'held', ...problem };
  if (state !== 'gone') return problem ? { outcome: 'failed', ...problem } : {};
  if (hasSuccessor)
    return {
      outcome: 'replaced',
      reason: 'new-uid',
      detail: 'The object of the plan is gone. Another has been created under its name, and stays.',
    };
  return resultOfGone(view, object);
}

function resultOfGone(view: View, { uid }: Identity): Partial<Result> {
  const [deletion, attempt] = [rowOf(view, 'deletions', uid), deleteAttemptOn(view, uid)];
  if (attempt?.teardown && deletion?.state === 'deleted') return { outcome: 'deleted' };
  if (attempt?.teardown && (deletion?.state === 'presumed-deleted' || attempt.result === null))
    return {
      outcome: 'presumed-deleted',
      reason: 'no-reply',
      detail: 'It is gone, and the request has no recorded reply.',
    };
  return {
    outcome: 'already-absent',
    reason: 'gone-before-request',
    detail: 'It went before the teardown could delete it.',
  };
}

function waiting(each: Tracked): Result {
  const { finalizers } = each;
  return {
    outcome: 'terminating',
    reason: finalizers.length > 0 ? 'finalizers' : 'shutting-down',
    detail: describeWait(each),
    finalizers,
  };
}
