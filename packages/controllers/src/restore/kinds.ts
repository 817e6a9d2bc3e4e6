import {
  API_SERVICE,
  CRD,
  conditionOf,
  EPHEMERAL_KINDS,
  isCustomKind,
  type Kind,
  NAMESPACE,
} from '@sexton/model';
import type { KindRestore } from './kind-restore.ts';
import { SECRET, SERVICE_ACCOUNT } from './kinds/accounts.ts';
import { ENDPOINT_SLICE, ENDPOINTS, SERVICE } from './kinds/services.ts';
import { CLAIM, VOLUME } from './kinds/storage.ts';
import { DAEMON_SET, DEPLOYMENT, JOB, POD, STATEFUL_SET, WORKLOAD } from './kinds/workloads.ts';

/** One row for each kind that takes more than creating it as it was. docs/reference/restore.md lists them. */
const KINDS = new Map<Kind, KindRestore>([
  [NAMESPACE, { stage: 'Namespaces', serverSet: () => [['spec']] }],
  [
    CRD,
    {
      stage: 'CRDs',
      isAwaited: true,
      obstacle: (live) => (conditionOf(live, 'Established') ? undefined : 'It is not established.'),
    },
  ],
  ['ServiceAccount', SERVICE_ACCOUNT],
  ['PersistentVolume', VOLUME],
  ['PersistentVolumeClaim', CLAIM],
  ['Secret', SECRET],
  ['Service', SERVICE],
  // Whoever creates a binding must have the rights of its role, so the role has to exist.
  ['RoleBinding.rbac.authorization.k8s.io', { stage: 'storage, Secrets and Services' }],
  ['ClusterRoleBinding.rbac.authorization.k8s.io', { stage: 'storage, Secrets and Services' }],
  ['Endpoints', ENDPOINTS],
  ['EndpointSlice.discovery.k8s.io', ENDPOINT_SLICE],
  ['Pod', POD],
  ['Job.batch', JOB],
  // Without its status, it counts its schedule from its creation. So it does not fire for the time that it was gone.
  ['CronJob.batch', WORKLOAD],
  ['Deployment.apps', DEPLOYMENT],
  ['DaemonSet.apps', DAEMON_SET],
  ['StatefulSet.apps', STATEFUL_SET],
  ['ReplicaSet.apps', WORKLOAD],
  ['ReplicationController', WORKLOAD],
  ['Ingress.networking.k8s.io', { stage: 'workloads' }],
  ['HorizontalPodAutoscaler.autoscaling', { stage: 'workloads' }],
  // A new quota refuses everything until its controller has counted what there is.
  ['ResourceQuota', { stage: 'quotas and APIs' }],
  [API_SERVICE, { stage: 'quotas and APIs' }],
  ...EPHEMERAL_KINDS.map((kind): [Kind, KindRestore] => [kind, { isRemade: () => true }]),
]);

export function restoreOf(kind: Kind): KindRestore & Required<Pick<KindRestore, 'stage'>> {
  // A webhook's server is not up yet, so the webhook would refuse whatever came after it.
  const isAdmission = kind.endsWith('.admissionregistration.k8s.io');
  const stage = isAdmission ? 'webhooks' : isCustomKind(kind) ? 'custom resources' : 'configuration';
  return { stage, ...KINDS.get(kind) };
}
