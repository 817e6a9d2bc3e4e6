import { referrersOf, rowOf } from '@sexton/state';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';

const RBAC = 'rbac.authorization.k8s.io';
const CLAIM = 'PersistentVolumeClaim';
const it = { name: 'it' };
const pod = (spec) => ['Pod', { spec }];
const volume = (source) => pod({ volumes: [{ name: 'v', ...source }] });
const told = { containers: [{ args: ['--configmap=it'] }] };
const madeBy = (apiVersion, kind) => ({
  ownerReferences: [{ apiVersion, kind, name: 'maker', uid: 'maker', controller: true }],
});
const template = { template: { spec: { volumes: [{ configMap: it }] } } };

/** The target is `apps/it`, unless its metadata says otherwise. */
function given([kind, { metadata = {}, ...rest }], target, own = {}) {
  const scope = (of) => (/^(Cluster|PersistentVolume$|StorageClass)/.test(of) ? {} : { namespace: 'apps' });
  return new Given()
    .see(target, { ...scope(target), uid: 'target', ...it, ...own })
    .see(kind, { ...scope(kind), uid: 'referrer', name: 'db', ...metadata }, rest);
}
const referrersIn = ({ view }) => referrersOf(view, rowOf(view, 'objects', 'target'));

test.each([
  ['a CronJob', ['CronJob.batch', { spec: { jobTemplate: { spec: template } } }], 'ConfigMap'],
  ['a Deployment scaled to zero', ['Deployment.apps', { spec: { replicas: 0, ...template } }], 'ConfigMap'],
  [
    'a ReplicaSet kept for a rollback',
    ['ReplicaSet.apps', { spec: { replicas: 0, ...template } }],
    'ConfigMap',
  ],
  ['envFrom', pod({ containers: [{ envFrom: [{ secretRef: it }] }] }), 'Secret'],
  [
    'valueFrom in an init container',
    pod({ initContainers: [{ env: [{ name: 'PASSWORD', valueFrom: { secretKeyRef: it } }] }] }),
    'Secret',
  ],
  [
    'an ephemeral container',
    pod({ ephemeralContainers: [{ envFrom: [{ configMapRef: it }] }] }),
    'ConfigMap',
  ],
  ['a projected volume', volume({ projected: { sources: [{ secret: it }] } }), 'Secret'],
  ['a pull secret', pod({ imagePullSecrets: [it] }), 'Secret'],
  ["a CSI volume's secret", volume({ csi: { nodePublishSecretRef: it } }), 'Secret'],
  ['a mounted claim', volume({ persistentVolumeClaim: { claimName: 'it' } }), CLAIM],
  ['a generic ephemeral claim', volume({ ephemeral: { volumeClaimTemplate: {} } }), CLAIM, { name: 'db-v' }],
  ["a Pod's account", pod({ serviceAccountName: 'it' }), 'ServiceAccount'],
  ['an argument', pod({ containers: [{ args: ['--configmap=$(NAMESPACE)/it'] }] }), 'ConfigMap'],
  [
    'an argument in another namespace',
    [
      'Pod',
      {
        metadata: { namespace: 'edge' },
        spec: { containers: [{ args: ['--default-ssl-certificate=apps/it'] }] },
      },
    ],
    'Secret',
  ],
  [
    'an argument of an old ReplicaSet',
    ['ReplicaSet.apps', { metadata: madeBy('apps/v1', 'Deployment'), spec: { template: { spec: told } } }],
    'ConfigMap',
  ],
  [
    "an argument of an operator's Pod",
    ['Pod', { metadata: madeBy('example.com/v1', 'Widget'), spec: told }],
    'ConfigMap',
  ],
  ['an argument in a PodTemplate', ['PodTemplate', { template: { spec: told } }], 'ConfigMap'],
  [
    'a binding to an account as a user',
    [`RoleBinding.${RBAC}`, { subjects: [{ kind: 'User', name: 'system:serviceaccount:apps:it' }] }],
    'ServiceAccount',
  ],
  ['a condition in a spec', ['Widget.example.com', { spec: { conditions: [{ from: 'it' }] } }], 'ConfigMap'],
  [
    'a StatefulSet that was scaled down',
    ['StatefulSet.apps', { spec: { replicas: 1, volumeClaimTemplates: [{ metadata: { name: 'data' } }] } }],
    CLAIM,
    { name: 'data-db-7' },
  ],
  ['a ServiceAccount', ['ServiceAccount', { imagePullSecrets: [it] }], 'Secret'],
  [
    'a token',
    ['Secret', { metadata: { annotations: { 'kubernetes.io/service-account.name': 'it' } } }],
    'ServiceAccount',
  ],
  ['an Ingress', ['Ingress.networking.k8s.io', { spec: { tls: [{ secretName: 'it' }] } }], 'Secret'],
  [
    "an Ingress's annotation",
    [
      'Ingress.networking.k8s.io',
      {
        metadata: {
          namespace: 'edge',
          annotations: { 'nginx.ingress.kubernetes.io/auth-secret': 'apps/it' },
        },
      },
    ],
    'Secret',
  ],
  [
    'a Gateway in another namespace',
    [
      'Gateway.gateway.networking.k8s.io',
      {
        metadata: { namespace: 'edge' },
        spec: { listeners: [{ tls: { certificateRefs: [{ ...it, namespace: 'apps' }] } }] },
      },
    ],
    'Secret',
  ],
  [
    'a StorageClass',
    ['StorageClass.storage.k8s.io', { parameters: { 'csi.storage.k8s.io/provisioner-secret-name': 'it' } }],
    'Secret',
  ],
  [
    'a volume',
    ['PersistentVolume', { spec: { csi: { nodeStageSecretRef: { ...it, namespace: 'apps' } } } }],
    'Secret',
  ],
  [
    'any field of a custom resource',
    ['Widget.example.com', { spec: { deep: [{ whatever: 'it' }] } }],
    'ConfigMap',
  ],
  [
    'a custom resource, for a ClusterRole',
    ['Widget.example.com', { spec: { whatever: 'it' } }],
    `ClusterRole.${RBAC}`,
  ],
  [
    'a cluster-scoped custom resource',
    ['ClusterIssuer.cert-manager.io', { spec: { ca: { secretName: 'it' } } }],
    'Secret',
  ],
  [
    'aggregation',
    [`ClusterRole.${RBAC}`, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { to: 'view' } }] } }],
    `ClusterRole.${RBAC}`,
    { labels: { to: 'view' } },
  ],
  [
    'a RoleBinding to a ClusterRole',
    [`RoleBinding.${RBAC}`, { roleRef: { kind: 'ClusterRole', ...it } }],
    `ClusterRole.${RBAC}`,
  ],
  [
    "a binding's subject",
    [`ClusterRoleBinding.${RBAC}`, { subjects: [{ kind: 'ServiceAccount', namespace: 'apps', ...it }] }],
    'ServiceAccount',
  ],
  ['a right to it by name', [`Role.${RBAC}`, { rules: [{ resourceNames: ['it'] }] }], 'ConfigMap'],
  [
    'a copy',
    [
      'Secret',
      {
        metadata: {
          namespace: 'edge',
          annotations: { 'reflector.v1.k8s.emberstack.com/reflects': 'apps/it' },
        },
      },
    ],
    'Secret',
  ],
])('%s is a referrer, and its going is noted', (_, referrer, target, own = {}) => {
  const log = given(referrer, target, own);
  expect(referrersIn(log)).toEqual(['referrer']);
  log.after(5).gone('referrer');
  expect(referrersIn(log)).toEqual([]);
  expect(rowOf(log.view, 'objects', 'target').lastUse).toMatchObject({
    at: log.now,
    by: { uid: 'referrer' },
  });
});

test.each([
  [
    'a Pod in another namespace',
    ['Pod', { metadata: { namespace: 'edge' }, spec: { imagePullSecrets: [it] } }],
    'Secret',
  ],
  ['a reference to another kind', volume({ configMap: it }), 'Secret'],
  [
    'a custom resource in another namespace',
    ['Widget.example.com', { metadata: { namespace: 'edge' }, spec: { a: 'it' } }],
    'Secret',
  ],
  [
    'a condition in a status',
    ['Widget.example.com', { status: { conditions: [{ reason: 'it' }] } }],
    'ConfigMap',
  ],
  [
    'a path in another namespace',
    ['Pod', { metadata: { namespace: 'edge' }, spec: { containers: [{ args: ['/apps/it'] }] } }],
    'Secret',
  ],
  ['a report about it', ['PolicyReport.wgpolicyk8s.io', { scope: it }], 'ConfigMap'],
  [
    'a binding to a Role of that name',
    [`RoleBinding.${RBAC}`, { roleRef: { kind: 'Role', ...it } }],
    `ClusterRole.${RBAC}`,
  ],
  ['a user of that name', [`RoleBinding.${RBAC}`, { subjects: [{ kind: 'User', ...it }] }], 'ServiceAccount'],
])('%s is not', (_, referrer, target) => {
  expect(referrersIn(given(referrer, target))).toEqual([]);
});

test('a secret value in a custom resource does not become a key', () => {
  const { view } = given(
    ['Widget.example.com', { spec: { password: 'hunter2-swordfish', owner: 'it' } }],
    'Secret',
  );
  expect(view.rows('object_references', 'referrer').map(({ key }) => key)).toEqual(['*/apps/it']);
});
