import { isReasonToKeep } from '@sexton/controllers';
import {
  CRD,
  describeObject,
  digList,
  digText,
  type Identity,
  type Instant,
  kindDefinedIn,
  NAMESPACE,
  nameOf,
  type Observation,
  parseJson,
  type Step,
  type StepReason,
} from '@sexton/model';
import type { Probe } from './probe.ts';

const MAX_NAMED = 3;

/** One object that a wave waits to see go: a step of the plan, or a dependent of one. */
export interface Tracked {
  readonly object: Identity;
  readonly step: Step;
  /** For a dependent, the step's own object, unless that went in an earlier run. */
  readonly owner: Tracked | undefined;
  readonly isDependent: boolean;
  state: 'due' | 'going' | 'gone' | 'held' | 'refused';
  /** What it was held for, or what last went wrong. */
  problem: StepReason | undefined;
  finalizers: readonly string[];
  /** For a Namespace or a CRD, what is left of its contents. */
  remarks: string;
  hasSuccessor: boolean;
  failures: number;
  /** For each request that failed as a webhook could not be called, that webhook's name. */
  failedCalls: readonly string[];
  retryAt: Instant;
}

/** A step's own object, if it is to be deleted, and the dependents that it waits for. */
export function track(step: Step): Tracked[] {
  const start = (object: Identity, isDependent: boolean, owner?: Tracked): Tracked => ({
    object,
    step,
    owner,
    isDependent,
    state: isDependent ? 'going' : 'due',
    problem: undefined,
    finalizers: [],
    remarks: '',
    hasSuccessor: false,
    failures: 0,
    failedCalls: [],
    retryAt: '',
  });
  const { uid, action, awaits } = step;
  const own = uid !== null && action === 'delete' ? [start({ ...nameOf(step), uid }, false)] : [];
  return [...own, ...awaits.map((object) => start(object, true, own[0]))];
}

/** Whether the wave still waits for it. It does not wait for the dependents of an object that stays. */
export function isAwaited({ state, owner }: Tracked): boolean {
  return (state === 'due' || state === 'going') && owner?.state !== 'held' && owner?.state !== 'refused';
}

/** Whether it keeps the next wave from beginning. */
export function isInTheWay(each: Tracked): boolean {
  const { state, problem } = each;
  return (
    isAwaited(each) || state === 'refused' || (state === 'held' && !(problem && isReasonToKeep(problem)))
  );
}

export function describeWait({ finalizers, remarks, problem }: Tracked): string {
  const cause =
    finalizers.length > 0
      ? `It waits for the ${finalizers.length > 1 ? 'finalizers' : 'finalizer'} ${finalizers.join(', ')}.`
      : 'It has not been seen to go.';
  return [cause, remarks, problem?.detail].filter(Boolean).join(' ');
}

/** What holds an object. A Namespace has a second list of finalizers, and a container waits for its contents. */
export async function obstaclesIn(
  { facts, body }: Observation,
  probe: Probe,
  signal: AbortSignal,
): Promise<Pick<Tracked, 'finalizers' | 'remarks'>> {
  const { kind, finalizers, terminating } = facts;
  if (!terminating || (kind !== NAMESPACE && kind !== CRD)) return { finalizers, remarks: '' };
  const container = parseJson(body);
  if (kind === CRD) {
    const left = await probe.withFinalizers(kindDefinedIn(container), signal);
    const named = left
      .slice(0, MAX_NAMED)
      .map((each) => `${describeObject(each)} waits for ${each.finalizers.join(', ')}.`);
    if (left.length > MAX_NAMED) named.push(`So do ${left.length - MAX_NAMED} more.`);
    return { finalizers, remarks: named.join(' ') };
  }
  const remarks = digList(container, 'status', 'conditions').flatMap((each) =>
    digText(each, 'status') === 'True' ? `${digText(each, 'message')}.` : [],
  );
  return {
    finalizers: [...finalizers, ...digList(container, 'spec', 'finalizers').map(String)],
    remarks: remarks.join(' '),
  };
}
