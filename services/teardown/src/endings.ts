import {
  type Identity,
  isReasonToKeep,
  type ObjectName,
  type Plan,
  rowOf,
  type Step,
  type StepOutcome,
  type StepReason,
  type View,
} from '@sexton/core';
import type { Tracked } from './wave.ts';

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
  const own = new Map(tracked.filter(({ owner }) => !owner).map((each) => [each.object.uid, each]));
  const planned = new Map(endingsOfPlan(plan).map((ending) => [ending, own.get(ending.uid ?? '')]));
  const endings = [...planned].map(([ending, each]) =>
    each ? { ...ending, ...fateOf(view, each) } : ending,
  );
  const places = new Map(endings.map(({ uid, stage, wave }) => [uid, { stage, wave }]));
  const stuck = tracked.flatMap((each) => {
    const place =
      each.state === 'going' &&
      each.owner?.state === 'gone' &&
      !places.has(each.object.uid) &&
      places.get(each.owner.object.uid);
    return place ? { ...each.object, source: null, ...place, ...waiting(each) } : [];
  });
  return [...endings, ...stuck];
}

type Fate = Pick<Ending, 'outcome' | 'reason' | 'detail' | 'finalizers'>;

function fateOf(view: View, each: Tracked): Partial<Fate> {
  const { state, trouble, object, hasSuccessor } = each;
  if (state === 'going') return waiting(each);
  if (state === 'held') return { outcome: trouble && isReasonToKeep(trouble) ? 'kept' : 'held', ...trouble };
  if (state !== 'gone') return trouble ? { outcome: 'failed', ...trouble } : {};
  if (hasSuccessor)
    return {
      outcome: 'replaced',
      reason: 'new-uid',
      detail: 'The object of the plan is gone. Another has been created under its name, and stays.',
    };
  return departureOf(view, object);
}

function departureOf(view: View, { uid }: Identity): Partial<Fate> {
  const [deletion, attempt] = [rowOf(view, 'deletions', uid), rowOf(view, 'attempts', uid)];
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

export function waiting({ finalizers, remarks, trouble }: Tracked): Fate {
  const cause =
    finalizers.length > 0
      ? `It waits for the ${finalizers.length > 1 ? 'finalizers' : 'finalizer'} ${finalizers.join(', ')}.`
      : 'It has not been seen to go.';
  const detail = [cause, remarks, trouble?.detail].filter(Boolean).join(' ');
  return {
    outcome: 'terminating',
    reason: finalizers.length > 0 ? 'finalizers' : 'shutting-down',
    detail,
    finalizers,
  };
}
