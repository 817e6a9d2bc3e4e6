import { readFileSync } from 'node:fs';
import { addressOf, CRD, DEFAULT_PROTECTION, parseObjectPattern } from '@sexton/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planTeardown } from '../src/teardown/plan.ts';
import { remedyFor } from '../src/teardown/remedy.ts';
import { STAGES } from '../src/teardown/stages.ts';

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
    implicitOwner: null,
    finalizers: [],
    terminating: false,
    ...more,
  };
}

/** All of `input` exists, and so do `others`. `controllers` remove every finalizer. */
function plan(
  input,
  others = [],
  {
    unprotect = [],
    controllers = [],
    failure = null,
    mayStrand = false,
    decider = undefined,
    ...around
  } = {},
) {
  const wanted = input.map(({ dependsOn = [], needs = [], belongsTo = [], pinned = null, ...occupant }) => ({
    ...occupant,
    key: addressOf(occupant),
    source: `f:${occupant.name}`,
    crd: occupant.kind === 'Widget.a.io' ? 'widgets.a.io' : null,
    dependsOn: dependsOn.map(addressOf),
    needs: needs.map(addressOf),
    belongsTo,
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
  const objects = surroundings.occupants.filter(({ finalizers }) => finalizers.length > 0);
  const survey = {
    wanted,
    surroundings,
    protection: { ...DEFAULT_PROTECTION, unprotect: unprotect.map(parseObjectPattern) },
    installations: ['helm:ops/ours'],
    finalizations:
      controllers.length > 0 ? [{ controllers: controllers.map(addressOf), objects, failure }] : [],
    mayStrand,
  };
  const made = planTeardown(survey, decider);
  const { steps, extras } = made;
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
    left: made.leftWithFinalizers.map(({ name, isStranded }) => (isStranded ? `${name} stranded` : name)),
    remedy: remedyFor(survey, made),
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

const FINALIZED = { finalizers: ['a.io/cleanup'] };
const BINDING = object('ClusterRoleBinding.rbac.authorization.k8s.io//binding');
const RUNNING = { ...OPERATOR, needs: [BINDING] };
const THEIRS = object('Widget.a.io/shop/theirs', FINALIZED);
const BY_OPERATOR = { controllers: [OPERATOR] };

test.each([
  [
    'a protected workload',
    [{ ...RUNNING, namespace: 'kube-system' }, BINDING, SETTINGS],
    ['operator protected', 'binding needed'],
    ['operator protected'],
  ],
  [
    'a successor',
    [{ ...RUNNING, pinned: 'earlier' }, BINDING],
    ['operator new-uid', 'binding needed'],
    ['operator new-uid'],
  ],
  [
    'a kept object with finalizers',
    [{ ...WIDGET, ...KEPT, ...FINALIZED }, RUNNING, BINDING],
    ['widget keep', 'operator needed', 'binding needed'],
    ['widget keep'],
  ],
  [
    "another installation's object",
    [{ ...RUNNING, belongsTo: ['helm:ops/theirs'] }, BINDING, NS],
    ['operator other-installation', 'binding needed', 'ops takes-protected'],
    [],
  ],
])('%s stays with what it needs, as it did not under version 1', (_name, input, now, before) => {
  expect(plan(input, [], BY_OPERATOR).rest).toEqual(now);
  expect(plan(input, [], { ...BY_OPERATOR, decider: 1 }).rest).toEqual(before);
});

test("the instance label is overruled by a tool's own mark", () => {
  const restOf = (...belongsTo) => plan([{ ...SETTINGS, belongsTo }]).rest;
  expect([restOf('helm:ops/ours', 'instance:b'), restOf('instance:b')]).toEqual([
    [],
    ['settings other-installation'],
  ]);
});

test.each([
  [
    'goes after objects that its CRD takes',
    [DEFINITION],
    {},
    { order: 'theirs > operator > binding > widgets.a.io', left: [] },
  ],
  ['stays for those of a kept CRD', [{ ...DEFINITION, ...KEPT }], {}, { order: '', left: ['theirs'] }],
  ['stays for those of a CRD that is not in the input', [], {}, { order: '', left: ['theirs'] }],
  ['goes with consent', [], { mayStrand: true }, { order: 'operator > binding', left: ['theirs stranded'] }],
  [
    'fails if they cannot be listed',
    [DEFINITION],
    { failure: 'No.' },
    { rest: ['operator finalizers-unknown'] },
  ],
])('an operator %s', (_name, more, options, expected) => {
  expect(plan([RUNNING, BINDING, ...more], [THEIRS], { ...BY_OPERATOR, ...options })).toMatchObject(expected);
});

const INGRESS = object('Ingress.networking.k8s.io/ops/ingress', FINALIZED);
const APP = object('Deployment.apps/ops/app');

test.each([
  ['an Ingress', [INGRESS], [], 'ingress > operator'],
  ['what depends on it', [INGRESS, { ...APP, dependsOn: [INGRESS] }], [], 'app > ingress > operator'],
  [
    'a ConfigMap, after the custom resources',
    [{ ...SETTINGS, ...FINALIZED }, WIDGET],
    [],
    'widget > settings > operator',
  ],
  [
    'the owner of a Pod, and rights last',
    [APP, INGRESS, { ...BINDING, ...FINALIZED }],
    [object('Pod/ops/pod', { ownerUids: ['app'], ...FINALIZED })],
    'ingress > app > binding > operator',
  ],
  ['an extra', [NS], [INGRESS], 'ingress > operator > ops'],
  [
    'a Namespace that the operator is not in',
    [object('Namespace//shop', FINALIZED), object('Secret/shop/key')],
    [],
    'key > shop > operator',
  ],
  ['but not its own', [{ ...NS, ...FINALIZED }], [], 'operator > ops'],
  [
    'nor a claim, which waits for its Pods',
    [object('PersistentVolumeClaim/ops/data', FINALIZED)],
    [],
    'operator > data',
  ],
  [
    "nor one with only Kubernetes' finalizers",
    [{ ...SETTINGS, finalizers: ['foregroundDeletion'] }],
    [],
    'operator > settings',
  ],
])('with finalizers, before the controller: %s', (_name, input, others, order) => {
  expect(plan([OPERATOR, ...input], others, BY_OPERATOR).order).toBe(order);
});

test('under version 1, an Ingress went with its controller', () => {
  expect(plan([OPERATOR, INGRESS], [], { decider: 1 }).order).toBe('operator ingress');
});

test("the remedy lifts all that keeps the input, and never the protection of the cluster's own Namespace", () => {
  const system = object('Namespace//kube-system');
  const input = [{ ...RUNNING, namespace: 'kube-system' }, BINDING, NS];
  const others = [
    object('Pod/kube-system/pod', { ownerUids: ['operator'] }),
    object('PersistentVolumeClaim/ops/data'),
  ];
  const { unprotect } = plan([...input, system], others).remedy;
  expect(unprotect).toEqual(['*/kube-system/*', 'PersistentVolumeClaim/ops/data']);
  expect(plan([...input, system], others, { unprotect }).rest).toEqual(['kube-system protected']);
});

test('the docs have every stage, and every kind that one names', () => {
  const docs = readFileSync('docs/reference/teardown.md', 'utf8');
  const words = STAGES.flatMap(({ name, kinds }) => [name, ...(Array.isArray(kinds) ? kinds : [])]);
  expect(words.filter((word) => !docs.includes(word))).toEqual([]);
});

const claim = object('PersistentVolumeClaim/shop/data');
const volume = (more = {}) => object('PersistentVolume//disk', { implicitOwner: 'data', ...more });
const refused = (kind, namespace) => ({
  failures: [{ kind, namespace, reason: 'forbidden', message: 'No.' }],
});

test.each([
  ['has no mark', [volume()], {}, []],
  ['is kept', [volume(KEPT)], {}, ['data takes-protected']],
  ['is kept, and retained', [volume({ ...KEPT, implicitOwner: null })], {}, []],
  [
    'owns a kept object',
    [volume(), object('ConfigMap/far/note', { ...KEPT, ownerUids: ['disk'] })],
    {},
    ['data takes-protected'],
  ],
  ['cannot be listed', [], refused('PersistentVolume', '*'), ['data blast-radius-unknown']],
  ['is beside a kind that cannot be listed', [volume()], refused('Secret', ''), []],
])('a claim whose volume %s', (_, others, around, rest) => {
  expect(plan([claim], others, around).rest).toEqual(rest);
});

test("the remedy for a claim's kept volume is to take its mark off, and needs no flag", () => {
  const { remedy } = plan([claim], [volume(KEPT)]);
  expect(remedy).toMatchObject({ marked: [{ name: 'disk' }], unprotect: [] });
});

test("a kept volume keeps its claim's Namespace, and an ordinary one is an extra only if its claim is", () => {
  const [shop, other] = [object('Namespace//shop'), object('PersistentVolumeClaim/shop/other')];
  expect(plan([shop, other], [claim, volume(KEPT)]).rest).toEqual(['shop takes-protected']);
  expect(plan([shop, claim], [volume()])).toMatchObject({ order: 'data > shop', extras: [] });
  const finalized = volume({ finalizers: ['csi.a.io/delete'] });
  const driver = object('Deployment.apps/ops/driver');
  const { extras, steps } = plan([shop, other, driver], [claim, finalized], { controllers: [driver] });
  expect([extras, steps.some(({ name }) => name === 'disk')]).toEqual([['data', 'disk'], false]);
});

test('a Service stays with its kept Endpoints', () => {
  const endpoints = object('Endpoints/shop/web', { ...KEPT, uid: 'e', implicitOwner: 'Service/shop/web' });
  expect(plan([object('Service/shop/web')], [endpoints]).rest).toEqual(['web takes-protected']);
});
