import { addressOf, CRD } from '@sexton/model';
import { expect, test } from 'vitest';
import { needsAmong } from '../src/teardown/needs.ts';
import { FinalizerControllers } from '../src/teardown/operators.ts';
import { outlineOf } from '../src/teardown/outline.ts';

const RBAC = 'rbac.authorization.k8s.io';
const WEBHOOKS = 'ValidatingWebhookConfiguration.admissionregistration.k8s.io';

/** `Kind/namespace/name`. */
function object(address, { metadata = {}, ...content } = {}) {
  const [kind, namespace, name] = address.split('/');
  return outlineOf(kind, { metadata: { namespace, name, ...metadata }, ...content });
}

const template = (app, spec = {}) => ({
  metadata: { labels: { app } },
  spec: { containers: [{ name: app }], ...spec },
});
const deployment = (name, spec = {}) =>
  object(`Deployment.apps/ops/${name}`, { spec: { template: template(name, spec) } });
const container = (fields) => deployment('app', { containers: [{ name: 'app', ...fields }] });
const service = (name, app) => object(`Service/ops/${name}`, { spec: { selector: { app } } });
const role = (name, rules, more = {}) => object(`ClusterRole.${RBAC}//${name}`, { rules, ...more });
const account = (name) => ({ kind: 'ServiceAccount', namespace: 'ops', name });
const binding = (name, subject, to, namespace = '') =>
  object(`${namespace ? '' : 'Cluster'}RoleBinding.${RBAC}/${namespace}/${name}`, {
    subjects: [subject],
    roleRef: { kind: 'ClusterRole', name: to },
  });
const DEFINITION = object(`${CRD}//widgets.a.io`, { spec: { group: 'a.io', names: { plural: 'widgets' } } });
const [APP, SECRET, SETTINGS] = [
  deployment('app'),
  object('Secret/ops/key'),
  object('ConfigMap/ops/settings'),
];

/** The names of all that the first object needs, directly or not. */
function neededBy(first, ...others) {
  const needs = needsAmong([first, ...others]);
  const found = new Set([addressOf(first)]);
  for (const address of found) for (const needed of needs.get(address)) found.add(needed);
  return others.filter((each) => found.has(addressOf(each))).map(({ name }) => name);
}

test.each([
  ['a volume', deployment('app', { volumes: [{ name: 'v', secret: { secretName: 'key' } }] }), 'key'],
  [
    'a projected volume',
    deployment('app', { volumes: [{ projected: { sources: [{ configMap: { name: 'settings' } }] } }] }),
    'settings',
  ],
  [
    'a CSI volume',
    deployment('app', { volumes: [{ csi: { nodePublishSecretRef: { name: 'key' } } }] }),
    'key',
  ],
  ['a claim', deployment('app', { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] }), 'data'],
  ['a pull secret', deployment('app', { imagePullSecrets: [{ name: 'key' }] }), 'key'],
  ['a priority', deployment('app', { priorityClassName: 'high' }), 'high'],
  [
    'an init container',
    deployment('app', { initContainers: [{ envFrom: [{ secretRef: { name: 'key' } }] }] }),
    'key',
  ],
  [
    'a variable',
    container({ env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings' } } }] }),
    'settings',
  ],
  ['an argument', container({ args: ['--configmap=$(POD_NAMESPACE)/settings'] }), 'settings'],
  ['an address', container({ env: [{ name: 'DB', value: 'postgres://db.ops.svc:5432' }] }), 'db postgres'],
  [
    'a CronJob',
    object('CronJob.batch/ops/app', {
      spec: { jobTemplate: { spec: { template: template('app', { imagePullSecrets: [{ name: 'key' }] }) } } },
    }),
    'key',
  ],
  [
    "a StatefulSet's template",
    object('StatefulSet.apps/ops/app', {
      spec: { template: template('app'), volumeClaimTemplates: [{ metadata: { name: 'logs' } }] },
    }),
    'logs-app-0',
  ],
  [
    'a custom resource',
    object('Widget.a.io/ops/w', { spec: { auth: { passwordSecretRef: { name: 'key' } } } }),
    'key',
  ],
  [
    'a webhook',
    object(`${WEBHOOKS}//hook`, {
      webhooks: [{ clientConfig: { service: { namespace: 'ops', name: 'db' } } }],
    }),
    'db postgres',
  ],
  ['nothing', APP, ''],
])('what %s names is needed, and no more', (_name, user, expected) => {
  const others = [
    SECRET,
    SETTINGS,
    object('Secret/elsewhere/key'),
    object('PersistentVolumeClaim/ops/data'),
    object('PersistentVolumeClaim/ops/logs-app-0'),
    object('PriorityClass.scheduling.k8s.io//high'),
    service('db', 'postgres'),
    deployment('postgres'),
  ];
  expect(neededBy(user, ...others).join(' ')).toBe(expected);
});

test('a workload needs its rights, and the APIs and objects that they spell out', () => {
  const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { into: 'sum' } }] };
  expect(
    neededBy(
      deployment('app', { serviceAccountName: 'robot' }),
      object('ServiceAccount/ops/robot'),
      object('Secret/ops/token', {
        metadata: { annotations: { 'kubernetes.io/service-account.name': 'robot' } },
      }),
      binding('direct', account('robot'), 'sum'),
      binding('by-group', { kind: 'Group', name: 'system:serviceaccounts:ops' }, 'reader', 'kube-system'),
      binding('of-another', account('other'), 'unused'),
      role('sum', [], { aggregationRule }),
      role('part', [{ apiGroups: ['a.io'], resources: ['widgets'] }], {
        metadata: { labels: { into: 'sum' } },
      }),
      role('reader', [{ apiGroups: [''], resources: ['configmaps'], resourceNames: ['leader'] }]),
      role('unused', []),
      object('ConfigMap/kube-system/leader'),
      DEFINITION,
    ),
  ).toEqual(['robot', 'token', 'direct', 'by-group', 'sum', 'part', 'reader', 'leader', 'widgets.a.io']);
});

test('a workload needs what applies to its Pods, and what leads to them', () => {
  expect(
    neededBy(
      deployment('app', { imagePullSecrets: [{ name: 'tls' }] }),
      service('front', 'app'),
      service('other', 'other'),
      object('Service/ops/no-selector', { spec: {} }),
      object('PodDisruptionBudget.policy/ops/budget', {
        spec: { selector: { matchLabels: { app: 'app' } } },
      }),
      object('NetworkPolicy.networking.k8s.io/ops/deny-all', { spec: { podSelector: {} } }),
      object('HorizontalPodAutoscaler.autoscaling/ops/scaler', {
        spec: { scaleTargetRef: { kind: 'Deployment', name: 'app' } },
      }),
      object('Ingress.networking.k8s.io/ops/way-in', {
        spec: { defaultBackend: { service: { name: 'front' } } },
      }),
      object('APIService.apiregistration.k8s.io//v1.m.io', {
        spec: { group: 'm.io', service: { namespace: 'ops', name: 'front' } },
      }),
      role('viewers', [{ apiGroups: ['m.io'] }], {
        metadata: { labels: { [`${RBAC}/aggregate-to-view`]: 'true' } },
      }),
      object('Certificate.cert-manager.io/ops/certificate', { spec: { secretName: 'tls' } }),
    ),
  ).toEqual(['front', 'budget', 'deny-all', 'scaler', 'way-in', 'v1.m.io', 'viewers', 'certificate']);
});

test.each([
  ['a Service', service('front', 'app')],
  ['a binding', binding('b', account('default'), 'none')],
  [
    'a volume',
    object('PersistentVolume//v', {
      spec: { claimRef: { kind: 'PersistentVolumeClaim', namespace: 'ops', name: 'data' } },
    }),
  ],
])('%s does not need what it is there for', (_name, kept) => {
  expect(
    neededBy(kept, APP, object('ServiceAccount/ops/default'), object('PersistentVolumeClaim/ops/data')),
  ).toEqual([]);
});

test('an object that is nested as deep as Kubernetes allows still shows what it names', () => {
  const deep = JSON.parse(`${'{"a":'.repeat(9900)}1${'}'.repeat(9900)}`);
  expect(neededBy(object('Widget.a.io/ops/w', { spec: { secretName: 'key', deep } }), SECRET)).toEqual([
    'key',
  ]);
});

const WIDGETS = { kind: 'Widget.a.io', plural: 'widgets', namespaced: true };
const may = (verb, apiGroup, ...resources) => ({ verbs: [verb], apiGroups: [apiGroup], resources });

test.each([
  [
    'the one that may update the kind',
    [may('update', 'a.io', 'widgets')],
    [DEFINITION],
    'b.io/x',
    'operator',
  ],
  ['the one that may do anything', [may('*', '*', '*')], [DEFINITION], 'b.io/x', 'operator'],
  ['any, if no rights show', [may('get', 'a.io', 'widgets')], [DEFINITION], 'b.io/x', 'operator app'],
  [
    'without the CRD, one that writes the status too',
    [may('patch', 'a.io', 'widgets', 'widgets/status')],
    [],
    'b.io/x',
    'operator',
  ],
  [
    "or one whose finalizer has the kind's domain",
    [may('patch', 'a.io', 'widgets')],
    [],
    'cleanup.a.io/x',
    'operator',
  ],
  ['but not a mere client', [may('patch', 'a.io', 'widgets')], [], 'b.io/x', ''],
  ['nor an administrator', [may('*', '*', '*')], [], 'a.io/x', ''],
])('the controller of a finalizer is %s', (_name, rules, more, finalizer, expected) => {
  const input = [
    deployment('operator', { serviceAccountName: 'robot' }),
    APP,
    role('r', rules),
    binding('b', account('robot'), 'r'),
    ...more,
  ];
  const found = new FinalizerControllers(input).of(WIDGETS, { namespace: 'shop', finalizers: [finalizer] });
  expect(found.map((address) => address.split('/').at(-1)).join(' ')).toBe(expected);
});

test.each([
  [['services', 'services/status'], 1],
  [['services'], 0],
  [['*'], 0],
])('with rights to %j, %i workloads control the finalizers of Services', (resources, count) => {
  const controllers = new FinalizerControllers([
    APP,
    role('r', [may('patch', '', ...resources)]),
    binding('b', account('default'), 'r'),
  ]);
  expect(
    controllers.of({ kind: 'Service', plural: 'services' }, { namespace: 'shop', finalizers: ['lb.io/x'] }),
  ).toHaveLength(count);
});

test('a controller with rights in one namespace is only looked for there', () => {
  const controllers = new FinalizerControllers([
    APP,
    role('r', [may('*', 'a.io', '*')]),
    binding('b', account('default'), 'r', 'shop'),
  ]);
  expect(controllers.scopesOf(WIDGETS)).toEqual(['shop']);
  expect(controllers.of(WIDGETS, { namespace: 'bank', finalizers: ['a.io/x'] })).toEqual([]);
});
