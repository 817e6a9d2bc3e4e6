import { BUILT_IN_KINDS } from '@sexton/model';
import { expect, test } from 'vitest';
import { Inventory } from '../src/scan/inventory.ts';
import { scan } from '../src/scan/scan.ts';

const RBAC = 'rbac.authorization.k8s.io';
const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';
const CREATED = '2030-01-01T00:00:00Z';
const CUSTOM = [
  'Widget.hub.example.com',
  'Application.argoproj.io',
  'Kustomization.kustomize.toolkit.fluxcd.io',
];
const KINDS = [
  ...BUILT_IN_KINDS,
  ...CUSTOM.map((kind) => ({ kind, plural: `${kind.split('.')[0].toLowerCase()}s`, namespaced: true })),
].map((each) => ({
  version: 'v1',
  shortNames: [],
  categories: [],
  verbs: ['list', 'watch', 'delete'],
  ...each,
}));

/** What a scan says of the first of some objects, each of which is a kind, its metadata and the rest. */
function findingOn(objects, unread = []) {
  const inventory = new Inventory(KINDS, '2030-01-02T00:00:00.000Z');
  for (const { kind } of KINDS) if (!unread.includes(kind)) inventory.markRead(kind, '');
  for (const [index, [kind, own = {}, rest = {}]] of objects.entries()) {
    const info = KINDS.find((each) => each.kind === kind);
    const metadata = {
      name: 'it',
      uid: `u${index}`,
      resourceVersion: '1',
      creationTimestamp: CREATED,
      ...own,
    };
    inventory.add(
      info,
      structuredClone({ metadata: { ...(info.namespaced && { namespace: 'apps' }), ...metadata }, ...rest }),
    );
  }
  const item = scan(inventory, { minConfidence: 'low' }).items.find(({ uid }) => uid === 'u0');
  return item ? `${item.finding} ${item.confidence}` : 'nothing';
}

const OF_SHOP = {
  annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'apps' },
};
const RELEASE = ['Secret', { name: 'sh.helm.release.v1.shop.v1', labels: { owner: 'helm', name: 'shop' } }];
const OF_FLUX = {
  labels: { 'kustomize.toolkit.fluxcd.io/name': 'shop', 'kustomize.toolkit.fluxcd.io/namespace': 'flux' },
};
const OF_ARGO = { labels: { 'argocd.argoproj.io/instance': 'shop' } };
const account = (namespace) => ({ kind: 'ServiceAccount', namespace, name: 'app' });
const allowed = (namespace, rule) => [
  ['ServiceAccount', { namespace, name: 'app' }],
  [`ClusterRole.${RBAC}`, { name: 'role' }, { rules: [{ verbs: ['list'], ...rule }] }],
  [
    `ClusterRoleBinding.${RBAC}`,
    {},
    { roleRef: { kind: 'ClusterRole', name: 'role' }, subjects: [account(namespace)] },
  ],
];
const READS_MAPS = { apiGroups: [''], resources: ['configmaps'] };
const binding = (metadata) => [`RoleBinding.${RBAC}`, metadata, { subjects: [account('apps')] }];
const definition = (metadata = {}) => [CRD, { name: 'widgets.hub.example.com', ...metadata }];
const hook = (service) => ({
  clientConfig: service ? { service: { namespace: 'apps', name: service } } : { url: 'https://example.com' },
});
const webhooks = (...each) => [
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
  {},
  { webhooks: each },
];
const autoscaler = [
  'HorizontalPodAutoscaler.autoscaling',
  {},
  { spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } } },
];
const MOUNTS = { spec: { volumes: [{ configMap: { name: 'it' } }] } };
const FOR_ONE_POD = ['Service', {}, { spec: { selector: { 'statefulset.kubernetes.io/pod-name': 'db-2' } } }];
const FAILED = { status: { conditions: [{ type: 'Failed', status: 'True' }] } };

test.each([
  ['a Secret that nothing refers to', [['Secret']], 'unused medium'],
  [
    'one that a redacted field may name',
    [['Secret'], [CUSTOM[0], { name: 'w' }, { spec: { basicAuth: { secret: 'it' } } }]],
    'unused low',
  ],
  [
    'one beside a redacted password',
    [['Secret'], [CUSTOM[0], { name: 'w' }, { spec: { password: 'swordfish' } }]],
    'unused medium',
  ],
  ['the same, where Ingresses cannot be read', [['Secret']], 'nothing', ['Ingress.networking.k8s.io']],
  [
    'a ConfigMap, which no Ingress could need',
    [['ConfigMap']],
    'unused medium',
    ['Ingress.networking.k8s.io'],
  ],
  ['one that a program beside it may read', [['ConfigMap'], ...allowed('apps', READS_MAPS)], 'unused low'],
  [
    'one that only a program elsewhere may read',
    [['ConfigMap'], ...allowed('other', READS_MAPS)],
    'unused medium',
  ],
  [
    'the same with a label to be found by',
    [['ConfigMap', { labels: { feed: 'a' } }], ...allowed('other', READS_MAPS)],
    'unused low',
  ],
  ['one in kube-system', [['ConfigMap', { namespace: 'kube-system' }]], 'nothing'],
  [
    'one that is newer than the scan',
    [['ConfigMap', { creationTimestamp: '2030-01-02T00:00:01Z' }]],
    'nothing',
  ],
  ['the record of a release', [RELEASE], 'nothing'],
  [
    'the source of copies',
    [['Secret', { annotations: { 'reflector.v1.k8s.emberstack.com/reflection-allowed': 'true' } }]],
    'nothing',
  ],
  ['a released volume', [['PersistentVolume', {}, { status: { phase: 'Released' } }]], 'unused high'],
  [
    'a volume that waits for a claim',
    [['PersistentVolume', {}, { status: { phase: 'Available' } }]],
    'nothing',
  ],
  ['a CRD with no objects', [definition()], 'unused medium'],
  [
    'one below the group of a controller',
    [definition(), ...allowed('other', { apiGroups: ['example.com'] })],
    'unused low',
  ],
  [
    "one from a chart's crds folder",
    [definition({ managedFields: [{ manager: 'helm' }] }), RELEASE],
    'unused low',
  ],
  ['part of a release that exists', [['ServiceAccount', OF_SHOP], RELEASE], 'unused low'],
  ['part of one that does not', [['Deployment.apps', OF_SHOP]], 'orphan high'],
  ['the same, where Secrets cannot be read', [['Deployment.apps', OF_SHOP]], 'nothing', ['Secret']],
  [
    'an orphan that has found another user',
    [
      ['ConfigMap', OF_SHOP],
      ['Pod', {}, MOUNTS],
    ],
    'orphan low',
  ],
  [
    'one that only the Pod of an orphan uses',
    [
      ['ConfigMap', OF_SHOP],
      ['Job.batch', OF_SHOP],
      ['Pod', { ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'it', uid: 'u1' }] }, MOUNTS],
    ],
    'orphan high',
  ],
  [
    'an orphaned Namespace with other things in it',
    [['Namespace', { name: 'apps', ...OF_SHOP }], ['Pod']],
    'orphan low',
  ],
  [
    'one with only orphans in it',
    [
      ['Namespace', { name: 'apps', ...OF_SHOP }],
      ['Pod', OF_SHOP],
    ],
    'orphan high',
  ],
  ['an orphaned CRD that has objects', [definition(OF_SHOP), [CUSTOM[0]]], 'orphan low'],
  ['what Flux has lost', [['Deployment.apps', OF_FLUX]], 'orphan high'],
  [
    'what it still has',
    [
      ['Deployment.apps', OF_FLUX],
      [CUSTOM[2], { namespace: 'flux', name: 'shop' }],
    ],
    'nothing',
  ],
  ['what Argo CD has lost', [['Deployment.apps', OF_ARGO]], 'orphan high'],
  [
    'what it still has, in any namespace',
    [
      ['Deployment.apps', OF_ARGO],
      [CUSTOM[1], { namespace: 'argocd', name: 'shop' }],
    ],
    'nothing',
  ],
  ['a binding for an account that is gone', [binding({})], 'dangling high'],
  ['one that a chart ships', [binding(OF_SHOP), RELEASE], 'dangling low'],
  ['an autoscaler with no target', [autoscaler], 'dangling high'],
  ['the same, where Deployments cannot be read', [autoscaler], 'nothing', ['Deployment.apps']],
  ['a webhook with no Service', [webhooks(hook('gone'))], 'dangling high'],
  ['the same beside one with a URL', [webhooks(hook('gone'), hook())], 'nothing'],
  [
    'an APIService with no Service',
    [['APIService.apiregistration.k8s.io', {}, { spec: hook('gone').clientConfig }]],
    'dangling high',
  ],
  [
    'a budget for no Pods',
    [['PodDisruptionBudget.policy', {}, { spec: { selector: { matchLabels: { app: 'web' } } } }]],
    'dangling medium',
  ],
  [
    'a policy for every Pod',
    [['NetworkPolicy.networking.k8s.io', {}, { spec: { podSelector: {} } }]],
    'nothing',
  ],
  [
    'a Service for a Pod of a StatefulSet that was scaled down',
    [FOR_ONE_POD, ['StatefulSet.apps', { name: 'db' }]],
    'nothing',
  ],
  ['the same once the StatefulSet is gone', [FOR_ONE_POD], 'dangling medium'],
  [
    'what Sexton generated, with no log to say whether it still does',
    [['ConfigMap', { annotations: { 'sexton.dev/generated-by': 'g' } }]],
    'unused low',
  ],
  ['a Job that failed', [['Job.batch', {}, FAILED]], 'finished medium'],
  [
    'the same with a TTL',
    [['Job.batch', {}, { ...FAILED, spec: { ttlSecondsAfterFinished: 0 } }]],
    'nothing',
  ],
  ['a Pod that has ended', [['Pod', {}, { status: { phase: 'Succeeded' } }]], 'finished medium'],
])('%s', (_, objects, expected, unread = []) => {
  expect(findingOn(objects, unread)).toBe(expected);
});
