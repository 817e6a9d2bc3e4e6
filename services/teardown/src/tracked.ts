import { isReasonToKeep } from '@sexton/controllers';
import {
  CRD,
  describeObject,
  digList,
  digText,
  type Identity,
  type Instant,
  joinKind,
  NAMESPACE,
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
  trouble: StepReason | undefined;
  finalizers: readonly string[];
  /** For a Namespace or a CRD, what is left of its contents. */
  remarks: string;
  hasSuccessor: boolean;
  failures: number;
  /** For each request that failed as a webhook could not be called, that webhook's name. */
  failedCalls: readonly string[];
  retryAt: Instant;
}

export function track(step: Step): Tracked[] {
  const { kind, namespace, name, uid, action, awaits } = step;
  const fresh = {
    step,
    trouble: undefined,
    finalizers: [],
    remarks: '',
    hasSuccessor: false,
    failures: 0,
    failedCalls: [],
    retryAt: '',
  };
  const own: Tracked[] =
    uid !== null && action === 'delete'
      ? [
          {
            ...fresh,
            object: { kind, namespace, name, uid },
            owner: undefined,
            isDependent: false,
            state: 'due',
          },
        ]
      : [];
  return [
    ...own,
    ...awaits.map(
      (object): Tracked => ({ ...fresh, object, owner: own[0], isDependent: true, state: 'going' }),
    ),
  ];
}

/** The dependent of an object that stays, stays. */
export function isAwaited({ state, owner }: Tracked): boolean {
  return (state === 'due' || state === 'going') && owner?.state !== 'held' && owner?.state !== 'refused';
}

/** Whether it keeps the next wave from beginning. */
export function isInTheWay(each: Tracked): boolean {
  const { state, trouble } = each;
  return (
    isAwaited(each) || state === 'refused' || (state === 'held' && !(trouble && isReasonToKeep(trouble)))
  );
}

export function describeWait({ finalizers, remarks, trouble }: Tracked): string {
  const cause =
    finalizers.length > 0
      ? `It waits for the ${finalizers.length > 1 ? 'finalizers' : 'finalizer'} ${finalizers.join(', ')}.`
      : 'It has not been seen to go.';
  return [cause, remarks, trouble?.detail].filter(Boolean).join(' ');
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
    const defined = joinKind(
      digText(container, 'spec', 'names', 'kind') ?? '',
      digText(container, 'spec', 'group') ?? '',
    );
    const left = await probe.withFinalizers(defined, signal);
    const named = left
      .slice(0, MAX_NAMED)
      .map((each) => `${describeObject(each)} waits for ${each.finalizers.join(', ')}.`);
    return {
      finalizers,
      remarks: [
        ...named,
        ...(left.length > MAX_NAMED ? [`So do ${left.length - MAX_NAMED} more.`] : []),
      ].join(' '),
    };
  }
  const remarks = digList(container, 'status', 'conditions').flatMap((each) =>
    digText(each, 'status') === 'True' ? `${digText(each, 'message')}.` : [],
  );
  return {
    finalizers: [...finalizers, ...digList(container, 'spec', 'finalizers').map(String)],
    remarks: remarks.join(' '),
  };
}
