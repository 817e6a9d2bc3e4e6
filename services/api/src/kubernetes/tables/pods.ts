import { conditionOf, dig, digText, type Instant, type Json } from '@sexton/model';
import { AGE, at, type Column, column, countAt, listAt, NONE, since, text, wide } from './column.ts';

const sidecarsOf = (pod: Json): Json[] =>
  listAt(pod, 'spec.initContainers').flatMap((each) =>
    dig(each, 'restartPolicy') === 'Always' ? (dig(each, 'name') ?? []) : [],
  );

/** The status of the first init container that keeps the others from starting. */
function pendingInit(pod: Json): { index: number; status: Json } | undefined {
  const sidecars = sidecarsOf(pod);
  const statuses = listAt(pod, 'status.initContainerStatuses');
  const index = statuses.findIndex(
    (each) =>
      at(each, 'state.terminated.exitCode') !== 0 &&
      !(sidecars.includes(dig(each, 'name') ?? '') && dig(each, 'started')),
  );
  return index < 0 ? undefined : { index, status: statuses[index] ?? null };
}

const isInitializing = (pod: Json): boolean =>
  pendingInit(pod) !== undefined && !conditionOf(pod, 'Initialized');

/** The statuses of the containers that run beside each other. */
function runningStatuses(pod: Json): Json[] {
  const sidecars = sidecarsOf(pod);
  return [
    ...listAt(pod, 'status.initContainerStatuses').filter((each) =>
      sidecars.includes(dig(each, 'name') ?? ''),
    ),
    ...(isInitializing(pod) ? [] : listAt(pod, 'status.containerStatuses')),
  ];
}

function troubleOf(status: Json): string | undefined {
  const ended = at(status, 'state.terminated');
  if (!ended) return digText(status, 'state', 'waiting', 'reason');
  const signal = countAt(ended, 'signal');
  return digText(ended, 'reason') || (signal ? `Signal:${signal}` : `ExitCode:${countAt(ended, 'exitCode')}`);
}

const isReady = (status: Json): boolean => Boolean(dig(status, 'ready') && at(status, 'state.running'));

function statusOf(pod: Json): string {
  const [phase = '', reason] = [digText(pod, 'status', 'phase'), digText(pod, 'status', 'reason')];
  if (at(pod, 'metadata.deletionTimestamp')) {
    if (reason === 'NodeLost') return 'Unknown';
    if (phase !== 'Succeeded' && phase !== 'Failed') return 'Terminating';
  }
  const containers = isInitializing(pod) ? [] : listAt(pod, 'status.containerStatuses');
  const troubles = containers.flatMap((each) => troubleOf(each) || []);
  if (troubles[0] === 'Completed' && containers.some(isReady) && conditionOf(pod, 'Ready')) return 'Running';
  if (troubles[0] === 'Completed') {
    const failed = containers.find((each) => countAt(each, 'state.terminated.exitCode') !== 0);
    return failed ? (troubleOf(failed) ?? '') : containers.some(isReady) ? 'NotReady' : 'Completed';
  }
  if (troubles[0]) return troubles[0];
  const init = pendingInit(pod);
  const initTrouble = init && troubleOf(init.status);
  if (initTrouble && initTrouble !== 'PodInitializing') return `Init:${initTrouble}`;
  if (init) return `Init:${init.index}/${listAt(pod, 'spec.initContainers').length}`;
  const isGated = listAt(pod, 'status.conditions').some((each) => dig(each, 'reason') === 'SchedulingGated');
  return isGated ? 'SchedulingGated' : reason || phase;
}

function restartsOf(pod: Json, now: Instant): string {
  const statuses = isInitializing(pod) ? listAt(pod, 'status.initContainerStatuses') : runningStatuses(pod);
  const total = statuses.reduce<number>((sum, each) => sum + countAt(each, 'restartCount'), 0);
  const last = statuses
    .flatMap((each) => digText(each, 'lastState', 'terminated', 'finishedAt') ?? [])
    .sort()
    .at(-1);
  return total > 0 && last ? `${total} (${since(last, now)} ago)` : String(total);
}

export const POD_COLUMNS: readonly Column[] = [
  column(
    'Ready',
    (pod) =>
      `${runningStatuses(pod).filter(isReady).length}/${listAt(pod, 'spec.containers').length + sidecarsOf(pod).length}`,
  ),
  column('Status', statusOf),
  column('Restarts', restartsOf),
  AGE,
  ...wide(
    text('IP', 'status.podIP', NONE),
    text('Node', 'spec.nodeName', NONE),
    text('Nominated Node', 'status.nominatedNodeName', NONE),
    column('Readiness Gates', (pod) => {
      const gates = listAt(pod, 'spec.readinessGates').map((each) => digText(each, 'conditionType') ?? '');
      return gates.length > 0
        ? `${gates.filter((gate) => conditionOf(pod, gate)).length}/${gates.length}`
        : NONE;
    }),
  ),
];
