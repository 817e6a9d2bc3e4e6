import {
  conditionOf,
  describeObject,
  dig,
  digList,
  digText,
  isClusterMade,
  isJsonObject,
  type Json,
  type JsonObject,
  kindOf,
  type ObjectName,
  podOf,
  uniqueBy,
} from '@sexton/model';
import { annotations, type KindRestore, spec } from '../kind-restore.ts';

/** What a workload's Pods cannot start without. They can do without a pull secret, and what is marked optional. */
export function requiredBy({ kind, namespace }: ObjectName, content: JsonObject): ObjectName[] {
  const pod = dig(podOf({ kind, content }), 'spec');
  const containers = [...digList(pod, 'initContainers'), ...digList(pod, 'containers')];
  const volumes = digList(pod, 'volumes');
  const sources = [
    ...volumes,
    ...volumes.flatMap((volume) => digList(volume, 'projected', 'sources')),
    ...containers.flatMap((container) => digList(container, 'envFrom')),
    ...containers.flatMap((container) => digList(container, 'env').map((each) => dig(each, 'valueFrom'))),
  ];
  const named = (kind: string, reference: Json | undefined): ObjectName[] => {
    const name =
      digText(reference, 'name') ?? digText(reference, 'secretName') ?? digText(reference, 'claimName');
    return name && dig(reference, 'optional') !== true ? [{ kind, namespace, name }] : [];
  };
  const required = [
    ...sources.flatMap((source) =>
      Object.entries(SOURCES).flatMap(([field, kind]) => named(kind, dig(source, field))),
    ),
    ...named('ServiceAccount', { name: dig(pod, 'serviceAccountName') ?? null }),
  ];
  return uniqueBy(required, describeObject).filter((each) => !isClusterMade(each));
}

const SOURCES = {
  secret: 'Secret',
  secretRef: 'Secret',
  secretKeyRef: 'Secret',
  configMap: 'ConfigMap',
  configMapRef: 'ConfigMap',
  configMapKeyRef: 'ConfigMap',
  persistentVolumeClaim: 'PersistentVolumeClaim',
};

export const WORKLOAD: KindRestore = {
  stage: 'workloads',
  consults: (planned) => requiredBy(planned, planned.manifest),
  obstacle(live, planned, find) {
    const missing = requiredBy(planned, live).filter((name) => find(name) === 'absent');
    if (missing.length > 0) return `Its Pods cannot start without ${missing.map(describeObject).join(', ')}.`;
    // The condition's message can quote a Pod, secret values and all.
    return conditionOf(live, 'ReplicaFailure')
      ? 'Its Pods are being refused. "kubectl describe" says why.'
      : undefined;
  },
};

export const DEPLOYMENT: KindRestore = {
  ...WORKLOAD,
  serverSet: () => annotations('deployment.kubernetes.io/revision'),
};

export const DAEMON_SET: KindRestore = {
  ...WORKLOAD,
  serverSet: () => annotations('deprecated.daemonset.template.generation'),
};

export const STATEFUL_SET: KindRestore = {
  ...WORKLOAD,
  // It would make an empty claim under the name of one that has not come back.
  needs: ({ namespace, name, body }, other) =>
    other.kind === 'PersistentVolumeClaim' &&
    other.namespace === namespace &&
    digList(body, 'spec', 'volumeClaimTemplates').some(
      (template) => other.name.replace(/\d+$/, '') === `${digText(template, 'metadata', 'name')}-${name}-`,
    ),
};

export const POD: KindRestore = {
  ...WORKLOAD,
  serverSet: () => spec('nodeName', 'priority', 'preemptionPolicy', 'ephemeralContainers'),
  whyNot({ namespace, final }, find) {
    if (['Succeeded', 'Failed'].includes(digText(final, 'status', 'phase') ?? ''))
      return { code: 'finished', message: 'It had finished, and would run again.' };
    const owner = digList(final, 'metadata', 'ownerReferences').find(
      (each) => dig(each, 'controller') === true,
    );
    const [apiVersion = '', kind = '', name = ''] = ['apiVersion', 'kind', 'name'].map((key) =>
      digText(owner, key),
    );
    const set = find({ kind: kindOf(apiVersion, kind), namespace, name });
    const isFull = Number(dig(set, 'status', 'replicas') ?? 0) >= Number(dig(set, 'spec', 'replicas'));
    return /^Replica/.test(kind) && isFull && dig(set, 'metadata', 'uid') === dig(owner, 'uid')
      ? {
          code: 'surplus',
          message: `Its ${kind} ${name} has all the Pods that it wants, and would delete one at once.`,
        }
      : undefined;
  },
};

const hasFinished = (job: Json): boolean => conditionOf(job, 'Complete', 'Failed') !== undefined;

/**
 * Helm or Argo CD would create a Job that is missing, and so run it again. So one that had finished is created suspended,
 * and is given its old status. Kubernetes then leaves it alone for good.
 */
export const JOB: KindRestore = {
  ...WORKLOAD,
  serverSet: (body) =>
    dig(body, 'spec', 'manualSelector') === true
      ? []
      : [
          ...spec('selector'),
          ...['controller-uid', 'batch.kubernetes.io/controller-uid'].flatMap((label) => [
            ['metadata', 'labels', label],
            ['spec', 'template', 'metadata', 'labels', label],
          ]),
          // The server adds these again. Sent in a manager's name, they would be its to remove at its next apply.
          ...['job-name', 'batch.kubernetes.io/job-name'].map((label) => [
            'spec',
            'template',
            'metadata',
            'labels',
            label,
          ]),
        ],
  whyNot: ({ final }) =>
    hasFinished(final) && dig(final, 'spec', 'ttlSecondsAfterFinished') !== undefined
      ? { code: 'finished', message: 'It had finished, and was to be removed after that.' }
      : undefined,
  adapt({ spec }, { final }) {
    if (!isJsonObject(spec)) return {};
    const wasSuspended = spec.suspend === true;
    if (!conditionOf(final, 'Complete', 'Failed', 'SuccessCriteriaMet', 'FailureTarget'))
      return wasSuspended
        ? {}
        : { notes: [{ code: 'runs-again', message: 'It had not finished, so it starts again.' }] };
    spec.suspend = true;
    const status = hasFinished(final) && isJsonObject(final.status) ? final.status : undefined;
    const message = 'It had finished, so it is created suspended, and does not run again.';
    return { notes: [{ code: 'finished', message }], followUp: { status, wasSuspended } };
  },
  amendments: [
    {
      operations: (live, { followUp: { status } }) =>
        status && dig(live, 'spec', 'suspend') === true && !hasFinished(live)
          ? [{ op: 'add', path: '/status', value: status as JsonObject }]
          : [],
      subresource: 'status',
      unmet: 'it stays suspended, and does not show as finished',
      isOptional: true,
    },
    {
      operations: (live, { followUp: { wasSuspended } }) =>
        wasSuspended === false && dig(live, 'spec', 'suspend') === true && hasFinished(live)
          ? [{ op: 'replace', path: '/spec/suspend', value: false }]
          : [],
      unmet: 'it stays suspended',
      isOptional: true,
    },
  ],
  // One that had finished needs nothing.
  consults: (planned) =>
    planned.followUp.wasSuspended === undefined ? requiredBy(planned, planned.manifest) : [],
};
