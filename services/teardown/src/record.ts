import { isLongRunning, type TeardownStep } from '@sexton/controllers';
import {
  type Appender,
  observe,
  recordNotFound,
  startEpochIfContradicted,
  type TargetReader,
} from '@sexton/engine';
import { addressOf, DECIDER_VERSION, type EntryOf, type Identity, isFailure, sameJson } from '@sexton/model';
import { kindNamed, objectNamed, rowOf } from '@sexton/state';
import type { Preparation } from './prepare.ts';
import type { Probe, ProbeResult } from './probe.ts';

export type Invocation = Pick<EntryOf<'teardown'>, 'by' | 'sources' | 'consent'>;

/** Records the objects as they were found, and the plan. No cursor and no coverage moves. Returns the teardown's position. */
export function recordPlan(log: Appender, preparation: Preparation, invocation: Invocation): number {
  const { planInput, plan, inputDigest, resumes, basis, listedAt, probeResults, probe } = preparation;
  for (const info of [...new Set(plan.steps.map(({ kind }) => kind))].flatMap(
    (kind) => probe.infoOf(kind) ?? [],
  )) {
    if (!kindNamed(log.view, info.kind)) log.add({ type: 'kind-discovered', ...info });
  }
  const present = [...probeResults.values()].flatMap((probed) =>
    probed.type === 'present' ? probed.observation : [],
  );
  present.some(({ facts }) => startEpochIfContradicted(log, facts, basis));

  for (const step of plan.steps) {
    const probed = probeResults.get(addressOf(step));
    // What an earlier run deleted just before it was killed is found gone only now.
    const earlier = objectNamed(log.view, step);
    if (earlier && earlier.position <= basis && earlier.uid !== step.uid && step.action !== 'fail')
      recordNotFound(log, earlier, step.reason === 'crd-gone' ? 'crd-removed' : 'not-found');
    if (probed?.type === 'present' && probed.observation.facts.uid === step.uid)
      observe(log, probed.observation);
  }
  return log.add({
    type: 'teardown',
    decider: DECIDER_VERSION,
    ...invocation,
    inputDigest,
    resumes: resumes?.position ?? null,
    listedAt,
    survey: planInput,
    plan,
  });
}

/** Records what a later read found in a target's place. While it only waits, a change of its finalizers is all that matters. */
export function recordProbeResult(
  log: Appender,
  target: Identity,
  probed: ProbeResult,
  isOnlyWaiting: boolean,
): void {
  if (probed.type === 'failed') return;
  if (probed.type === 'absent' || probed.observation.facts.uid !== target.uid) {
    recordNotFound(log, target, probed.type === 'absent' ? probed.evidence : 'not-found');
    // A workload that has been created again stays, and the later waves must leave it what it needs.
    if (probed.type === 'present' && isLongRunning(target)) observe(log, probed.observation);
    return;
  }
  const known = rowOf(log.view, 'objects', target.uid);
  if (known && !(isOnlyWaiting && sameJson(known.finalizers, probed.observation.facts.finalizers)))
    observe(log, probed.observation);
}

/** Has the executor read a changed target with the caller's rights. */
export function readerOf(probe: Probe): TargetReader<TeardownStep> {
  return {
    kindOf: (_view, kind) => probe.infoOf(kind),
    async reread(step, target, signal) {
      const found = await probe.find(target, signal);
      if (isFailure(found)) return found;
      return (log) => {
        recordProbeResult(log, target, found, false);
        return step;
      };
    },
  };
}
