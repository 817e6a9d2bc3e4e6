import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addressOf,
  CRD,
  DEFAULT_PROTECTION,
  parseObjectPattern,
  planTeardown,
  STAGES,
} from '../src/index.ts';

/** `Kind/namespace/name`. Its uid is its name. */
function object(address, more = {}) {
  const [kind, namespace, name] = address.split('/');
  return {
    kind,
    namespace,
    name,
    uid: name,
    keptBy: null,
    partOf: null,
    ownerUids: [],
    finalizers: [],
    terminating: false,
    ...more,
  };
}

/** All of `input` exists, and so do `others`. */
function plan(input, others = [], { unprotect = [], ...around } = {}) {
  const wanted = input.map(({ dependsOn = [], pinned = null, ...occupant }) => ({
    ...occupant,
    key: addressOf(occupant),
    source: `f:${occupant.name}`,
    crd: occupant.kind === 'Widget.a.io' ? 'widgets.a.io' : null,
    dependsOn: dependsOn.map(addressOf),
    pinned,
    awaited: [],
    found: { type: 'present', occupant },
  }));
  const surroundings = {
    occupants: [...input, ...others],
    definitions: { 'widgets.a.io': 'Widget.a.io' },
    failures: [],
    undiscoveredGroups: [],
    ...around,
  };
  const { steps, extras } = planTeardown({
    wanted,
    surroundings,
    protection: { ...DEFAULT_PROTECTION, unprotect: unprotect.map(parseObjectPattern) },
  });
  const waves = [];
  for (const { wave, name } of steps.filter(({ action }) => action === 'delete'))
    waves[wave] = [...(waves[wave] ?? []), name];
  const rest = steps
    .filter(({ action }) => action !== 'delete')
    .map(({ name, reason }) => `${name} ${reason}`);
  return {
    order: waves.map((names) => names.join(' ')).join(' > '),
    rest,
    extras: extras.map(({ name }) => name),
    steps,
  };
}

const NS = object('Namespace//ops');
const DEFINITION = object(`${CRD}//widgets.a.io`);
const WIDGET = object('Widget.a.io/ops/widget');
const OPERATOR = object('Deployment.apps/ops/operator');
const SETTINGS = object('ConfigMap/ops/settings');
const KEPT = { keptBy: 'sexton.dev/keep' };
const forbidden = (kind, namespace) => ({
  failures: [{ kind, namespace, reason: 'forbidden', message: 'No.' }],
});

test("the order is the table's, whatever the input's", () => {
  const all = [
    NS,
    DEFINITION,
    WIDGET,
    OPERATOR,
    SETTINGS,
    object('APIService.apiregistration.k8s.io//api'),
    object('Service.serving.knative.dev/ops/knative'),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(all, { minLength: all.length }), (input) => {
      expect(plan(input).order).toBe('knative widget > api > operator > settings > widgets.a.io > ops');
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('what depends on a custom resource goes before it, and the operator still after', () => {
  const app = object('Deployment.apps/ops/app', {
    dependsOn: [WIDGET, object('Secret/ops/not-in-the-input')],
  });
  expect(plan([OPERATOR, WIDGET, app]).order).toBe('app > widget > operator');
});

test.each([
  [
    [{ ...SETTINGS, dependsOn: [OPERATOR] }, { ...OPERATOR, dependsOn: [SETTINGS] }, NS],
    /f:settings: ConfigMap ops\/settings needs Deployment.apps ops\/operator/,
  ],
  [[{ ...NS, dependsOn: [SETTINGS] }, SETTINGS], /Namespace ops needs ConfigMap/],
])('a cycle is reported (%#)', (input, message) => {
  expect(() => plan(input)).toThrow(message);
});

test('an extra is what nobody named, no named object owns, and the cluster did not make', () => {
  const others = [
    object('ServiceAccount/ops/default'),
    object('ConfigMap/ops/kube-root-ca.crt'),
    object('Endpoints/ops/web', { uid: 'endpoints' }),
    object('ReplicaSet.apps/ops/replicas', { ownerUids: ['operator'] }),
    object('Pod/ops/pod', { ownerUids: ['replicas'] }),
    object('Pod/ops/leaving', { terminating: true }),
    object('Secret/ops/stray'),
    object('Widget.a.io/shop/theirs'),
    object('Pod/shop/of-theirs', { ownerUids: ['theirs'] }),
    object('Secret/shop/unrelated'),
  ];
  expect(plan([NS, DEFINITION, OPERATOR, object('Service/ops/web')], others)).toMatchObject({
    extras: ['stray', 'theirs', 'of-theirs'],
    order: 'theirs > operator web > widgets.a.io > ops',
  });
});

test('a custom resource that is going already needs no consent, and its operator waits for it', () => {
  const leaving = object('Widget.a.io/shop/leaving', { terminating: true, finalizers: ['a/b'] });
  expect(plan([DEFINITION, OPERATOR], [leaving])).toMatchObject({
    extras: [],
    order: 'leaving > operator > widgets.a.io',
  });
});

test('a dependent that another owner would keep is an extra of its Namespace', () => {
  const shared = object('Secret/ops/shared', { ownerUids: ['operator', 'outsider'] });
  expect([plan([OPERATOR], [shared]).extras, plan([OPERATOR, NS], [shared]).extras]).toEqual([
    [],
    ['shared'],
  ]);
});

test('a wave waits for the dependents that have finalizers, unless another owner keeps them', () => {
  const child = (name, more) =>
    object(`Gadget.a.io/ops/${name}`, { ownerUids: ['widget'], finalizers: ['a/b'], ...more });
  const { steps } = plan(
    [WIDGET],
    [child('slow'), child('quick', { finalizers: [] }), child('shared', { ownerUids: ['widget', 'other'] })],
  );
  expect(steps[0].awaits).toMatchObject([{ name: 'slow' }]);
});

test.each([
  [
    'a keep mark keeps its CRD and its Namespace too',
    plan([NS, DEFINITION, { ...WIDGET, ...KEPT }, OPERATOR]),
    ['widget keep', 'widgets.a.io takes-protected', 'ops takes-protected'],
  ],
  [
    'even if no list shows it',
    plan([NS, { ...SETTINGS, ...KEPT }], [], { occupants: [] }),
    ['settings keep', 'ops takes-protected'],
  ],
  [
    'a kept dependent',
    plan([OPERATOR], [object('Pod/ops/pod', { ownerUids: ['operator'], ...KEPT })]),
    ['operator takes-protected'],
  ],
  [
    'what a kept object depends on',
    plan([SETTINGS, { ...OPERATOR, ...KEPT, dependsOn: [SETTINGS] }]),
    ['operator keep', 'settings needed'],
  ],
  ['a protected object', plan([object('ConfigMap/kube-system/dns')]), ['dns protected']],
  [
    'unless that is lifted',
    plan([object('ConfigMap/kube-system/dns')], [], { unprotect: ['ConfigMap/kube-system/dns'] }),
    [],
  ],
  [
    'a claim that the input does not name',
    plan([NS], [object('PersistentVolumeClaim/ops/data')]),
    ['ops takes-protected'],
  ],
  [
    'unless it names the kind',
    plan([NS, object('PersistentVolumeClaim/ops/logs')], [object('PersistentVolumeClaim/ops/data')]),
    [],
  ],
  [
    'a successor, and its Namespace',
    plan([NS, { ...SETTINGS, pinned: 'earlier' }]),
    ['settings new-uid', 'ops takes-protected'],
  ],
  [
    'a Namespace that cannot be listed',
    plan([NS], [], forbidden('Secret', 'ops')),
    ['ops blast-radius-unknown'],
  ],
  [
    'a CRD whose objects cannot be',
    plan([DEFINITION], [], forbidden('Widget.a.io', '')),
    ['widgets.a.io blast-radius-unknown'],
  ],
  [
    'a CRD that serves no version',
    plan([DEFINITION], [], { definitions: {} }),
    ['widgets.a.io blast-radius-unknown'],
  ],
  [
    'a group that cannot be discovered',
    plan([NS, SETTINGS], [], { undiscoveredGroups: ['b.io'] }),
    ['ops blast-radius-unknown'],
  ],
  [
    'a forbidden kind stops no object that owns nothing',
    plan([SETTINGS], [], forbidden('Secret', 'ops')),
    [],
  ],
])('left alone: %s', (_name, { rest }, expected) => {
  expect(rest).toEqual(expected);
});

test('the docs have every stage, and every kind that one names', () => {
  const docs = readFileSync('docs/teardown.md', 'utf8');
  const words = STAGES.flatMap(({ name, kinds }) => [name, ...(Array.isArray(kinds) ? kinds : [])]);
  expect(words.filter((word) => !docs.includes(word))).toEqual([]);
});
