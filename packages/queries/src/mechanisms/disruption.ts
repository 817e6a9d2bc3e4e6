import { conditionOf, digText, elapsedMs, parseInstant } from '@sexton/model';
import type { Mechanism, MechanismName } from './mechanism.ts';
import { versionBefore } from './timeline.ts';

/** Kubernetes takes the condition back from a Pod that is not deleted within this. */
const STALE_AFTER_MS = 120_000;

/** By the reason of the condition. */
const DISRUPTIONS = new Map<string | undefined, readonly [MechanismName, string]>([
  [
    'EvictionByEvictionAPI',
    ['eviction', 'It was evicted from NODE through the Eviction API, as by a drain.'],
  ],
  [
    'DeletionByTaintManager',
    ['eviction', 'It was evicted from NODE, which had a NoExecute taint that it did not tolerate.'],
  ],
  [
    'TerminationByKubelet',
    ['eviction', 'The kubelet of NODE stopped it, and its controller deleted it to start another.'],
  ],
  [
    'PreemptionByScheduler',
    ['preemption', 'The scheduler took it off NODE, to make room for a Pod of higher priority.'],
  ],
  ['DeletionByPodGC', ['node-gone', 'It was on NODE, which no longer existed.']],
]);

/** A kubelet only stops a Pod. It is then left for someone to delete, unless one of these needs its place. */
const REPLACING_OWNERS = ['StatefulSet.apps', 'DaemonSet.apps'];

/** Whatever takes a Pod off its Node says so first, in the Pod's DisruptionTarget condition. */
export const disruption: Mechanism = async (deletion) => {
  const { snapshot, object, body, requestedAt, controller } = deletion;
  const condition = object.kind === 'Pod' ? conditionOf(body, 'DisruptionTarget') : undefined;
  const [reason, since] = [
    digText(condition, 'reason'),
    parseInstant(digText(condition, 'lastTransitionTime')),
  ];
  const [mechanism, sentence] = DISRUPTIONS.get(reason) ?? [];
  if (!mechanism || !sentence || (since && elapsedMs(since, requestedAt) > STALE_AFTER_MS)) return undefined;
  if (reason === 'TerminationByKubelet' && !REPLACING_OWNERS.includes(controller?.kind ?? ''))
    return undefined;

  const name = digText(body, 'spec', 'nodeName') ?? '';
  const [node] = await snapshot.select('objects', {
    where: { kind: 'Node', name, firstSeenAt: { atMost: deletion.at } },
    orderBy: 'position',
    descending: true,
    limit: 1,
  });
  const message = reason === 'TerminationByKubelet' && digText(condition, 'message');
  return {
    mechanism,
    summary:
      sentence.replace('NODE', () => (name ? `the Node ${name}` : 'its Node')) +
      (message ? ` ${message}` : ''),
    evidence: [node && (await versionBefore(snapshot, node.uid, deletion))],
  };
};
