import {
  annotationOf,
  CRD,
  conditionOf,
  dig,
  type Json,
  type Kind,
  NAMESPACE,
  RBAC_GROUP,
} from '@sexton/model';
import { AGE, at, type Column, column, count, entriesOf, listAt, NONE, since, text, wide } from './column.ts';

const CREATED_AT = text('Created At', 'metadata.creationTimestamp');
const [UNSET, UNKNOWN] = ['<unset>', '<unknown>'];
const ACCESS_MODES = {
  ReadWriteOnce: 'RWO',
  ReadOnlyMany: 'ROX',
  ReadWriteMany: 'RWX',
  ReadWriteOncePod: 'RWOP',
};

const PHASE = column('Status', (object) =>
  at(object, 'metadata.deletionTimestamp') ? 'Terminating' : (at(object, 'status.phase') ?? ''),
);
const DATA = count(
  'Data',
  (object) => entriesOf(dig(object, 'data')).length + entriesOf(dig(object, 'binaryData')).length,
);
const STORAGE_CLASSES = [
  text('StorageClass', 'spec.storageClassName'),
  text('VolumeAttributesClass', 'spec.volumeAttributesClassName', UNSET),
];
const VOLUME_MODE = wide(text('VolumeMode', 'spec.volumeMode', UNSET));

const accessModes = (path: string): Column =>
  column('Access Modes', (object) =>
    Object.entries(ACCESS_MODES)
      .flatMap(([mode, short]) => (listAt(object, path).includes(mode) ? short : []))
      .join(),
  );

const subjects = (name: string, kind: string): Column =>
  column(name, (binding) =>
    listAt(binding, 'subjects')
      .filter((subject) => dig(subject, 'kind') === kind)
      .map(
        (subject) =>
          `${kind === 'ServiceAccount' ? `${dig(subject, 'namespace') ?? ''}/` : ''}${dig(subject, 'name')}`,
      )
      .join(', '),
  );
const BINDING = [
  column('Role', (binding) => `${at(binding, 'roleRef.kind')}/${at(binding, 'roleRef.name')}`),
  AGE,
  ...wide(
    subjects('Users', 'User'),
    subjects('Groups', 'Group'),
    subjects('ServiceAccounts', 'ServiceAccount'),
  ),
];

function nodeStatusOf(node: Json): string {
  const isKnown = listAt(node, 'status.conditions').some((each) => dig(each, 'type') === 'Ready');
  const readiness = isKnown ? (conditionOf(node, 'Ready') ? 'Ready' : 'NotReady') : 'Unknown';
  return at(node, 'spec.unschedulable') ? `${readiness},SchedulingDisabled` : readiness;
}

function rolesOf(node: Json): string {
  const roles = entriesOf(at(node, 'metadata.labels')).flatMap(
    ([key, value]) =>
      (key === 'kubernetes.io/role' ? String(value) : /^node-role\.kubernetes\.io\/(.+)/.exec(key)?.[1]) ||
      [],
  );
  return [...new Set(roles)].sort().join() || NONE;
}

const nodeAddress = (name: string, type: string): Column =>
  column(
    name,
    (node) =>
      dig(
        listAt(node, 'status.addresses').find((each) => dig(each, 'type') === type),
        'address',
      ) ?? NONE,
  );

export const CLUSTER_COLUMNS: Readonly<Record<Kind, readonly Column[]>> = {
  [NAMESPACE]: [text('Status', 'status.phase'), AGE],
  Node: [
    column('Status', nodeStatusOf),
    column('Roles', rolesOf),
    AGE,
    text('Version', 'status.nodeInfo.kubeletVersion'),
    ...wide(
      nodeAddress('Internal-IP', 'InternalIP'),
      nodeAddress('External-IP', 'ExternalIP'),
      text('OS-Image', 'status.nodeInfo.osImage', UNKNOWN),
      text('Kernel-Version', 'status.nodeInfo.kernelVersion', UNKNOWN),
      text('Container-Runtime', 'status.nodeInfo.containerRuntimeVersion', UNKNOWN),
    ),
  ],
  ConfigMap: [DATA, AGE],
  Secret: [text('Type', 'type'), DATA, AGE],
  ServiceAccount: [count('Secrets', (account) => listAt(account, 'secrets').length), AGE],
  PersistentVolumeClaim: [
    PHASE,
    text('Volume', 'spec.volumeName'),
    text('Capacity', 'status.capacity.storage'),
    accessModes('status.accessModes'),
    ...STORAGE_CLASSES,
    AGE,
    ...VOLUME_MODE,
  ],
  PersistentVolume: [
    text('Capacity', 'spec.capacity.storage'),
    accessModes('spec.accessModes'),
    text('Reclaim Policy', 'spec.persistentVolumeReclaimPolicy'),
    PHASE,
    column('Claim', (volume) =>
      at(volume, 'spec.claimRef')
        ? `${at(volume, 'spec.claimRef.namespace')}/${at(volume, 'spec.claimRef.name')}`
        : '',
    ),
    ...STORAGE_CLASSES,
    text('Reason', 'status.reason'),
    AGE,
    ...VOLUME_MODE,
  ],
  'StorageClass.storage.k8s.io': [
    column(
      'Name',
      (each) =>
        `${at(each, 'metadata.name')}${annotationOf(each, 'storageclass.kubernetes.io/is-default-class') === 'true' ? ' (default)' : ''}`,
    ),
    text('Provisioner', 'provisioner'),
    text('ReclaimPolicy', 'reclaimPolicy'),
    text('VolumeBindingMode', 'volumeBindingMode'),
    text('AllowVolumeExpansion', 'allowVolumeExpansion', 'false'),
    AGE,
  ],
  [`RoleBinding.${RBAC_GROUP}`]: BINDING,
  [`ClusterRoleBinding.${RBAC_GROUP}`]: BINDING,
  [`Role.${RBAC_GROUP}`]: [CREATED_AT],
  [`ClusterRole.${RBAC_GROUP}`]: [CREATED_AT],
  [CRD]: [CREATED_AT],
  Event: [
    column('Last Seen', (event, now) =>
      since(
        at(event, 'series.lastObservedTime') ?? dig(event, 'lastTimestamp') ?? dig(event, 'eventTime'),
        now,
      ),
    ),
    text('Type', 'type'),
    text('Reason', 'reason'),
    column(
      'Object',
      (event) =>
        `${String(at(event, 'involvedObject.kind')).toLowerCase()}/${at(event, 'involvedObject.name')}`,
    ),
    column('Message', (event) => String(dig(event, 'message') ?? '').trim()),
    ...wide(text('Name', 'metadata.name')),
  ],
};
