import { decide } from '@sexton/controllers';
import { CRD, MARKS } from '@sexton/model';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';
import { closedGate } from '../src/gates/deletion-gate.ts';
import { listsFor } from '../src/lists-for.ts';
import { propagationOf } from '../src/propagation.ts';
import { containersOf } from '../src/radius/containers.ts';

const [DELETE, HELD, UNKNOWN, LISTING] = [
  'delete expired',
  'hold takes-protected',
  'hold blast-radius-unknown',
  'wait listing',
];
const KEPT = { annotations: { [MARKS.keep]: 'true' } };
const WIDGET = 'Widget.example.com';

class Cluster extends Given {
  /** The object `d` is due. */
  constructor(kind, name, spec = {}, metadata = {}) {
    super({ match: { kinds: [kind] }, when: { expired: { after: '0s' } }, ...spec });
    this.watch('Namespace', CRD, 'PersistentVolumeClaim', WIDGET);
    this.see(kind, {
      uid: 'd',
      name,
      ...(![CRD, 'Namespace'].includes(kind) && { namespace: 'apps' }),
      ...metadata,
    });
  }

  put(uid, ownerUid, metadata = {}, kind = 'ServiceAccount') {
    const ownerReferences = ownerUid
      ? [{ apiVersion: 'v1', kind: 'ConfigMap', name: ownerUid, uid: ownerUid }]
      : [];
    return this.see(kind, { uid, name: uid, namespace: 'apps', ownerReferences, ...metadata });
  }

  /** A live list of Secrets, which are not watched. */
  listed(members = [], reason = null, namespace = 'apps', kind = 'Secret') {
    const whole = members.map((member) => ({
      kind,
      namespace: 'apps',
      name: 's',
      uid: 's',
      keptBy: null,
      partOf: null,
      implicitOwner: null,
      ownerUids: [],
      ...member,
    }));
    const lists = [{ kind, members: whole, failure: reason && { reason, message: 'No.' } }];
    return this.record({ type: 'listed', namespace, startedAt: this.now, lists });
  }
}
const owner = (spec?, metadata?) => new Cluster('ConfigMap', 'd', spec, metadata);
const withTtl = (policy, spec?) =>
  owner(spec, {
    labels: { 'cleanup.kyverno.io/ttl': '0s' },
    annotations: { 'cleanup.kyverno.io/propagation-policy': policy },
  });
const blind = (given, reason, missingVerbs = []) =>
  given.record({
    type: 'coverage',
    kind: WIDGET,
    namespace: '',
    state: 'blind',
    resumed: false,
    failure: { reason, message: 'No.' },
    missingVerbs,
  });
const listedWidgets = (members, reason?) =>
  blind(owner(), 'server-error').listed(members, reason, 'apps', WIDGET);
const namespace = (spec?) => new Cluster('Namespace', 'apps', spec);
const crd = () => new Cluster(CRD, 'widgets.example.com');
const withSecrets = () => owner().kind('Secret');
const chain = (length) =>
  Array.from({ length }).reduce(
    (given, _, index) => given.put(`o${index}`, index ? `o${index - 1}` : 'd'),
    owner(),
  );

testVerdicts({
  'an owner of': [
    ['ordinary objects', owner().put('a', 'd').put('b', 'a'), DELETE],
    ['a kept object, two levels down', owner().put('a', 'd').put('b', 'a', KEPT), HELD],
    ['a kept object that is gone', owner().put('a', 'd', KEPT).gone('a'), DELETE],
    ['a kept object that has let go of it', owner().put('a', 'd', KEPT).put('a', null, KEPT), DELETE],
    ['a kept object that it would orphan', owner({ propagation: 'Orphan' }).put('a', 'd', KEPT), DELETE],
    [
      'a kept object in another namespace, which it cannot own',
      owner().put('a', 'd', { ...KEPT, namespace: 'far' }),
      DELETE,
    ],
    ['a claim', owner().put('a', 'd', {}, 'PersistentVolumeClaim'), HELD],
    [
      'a claim, under a rule that names claims',
      owner({ match: { kinds: ['ConfigMap', 'PersistentVolumeClaim'] } }).put(
        'a',
        'd',
        {},
        'PersistentVolumeClaim',
      ),
      DELETE,
    ],
    ["a kept object that Kyverno's annotation orphans", withTtl('Orphan').put('a', 'd', KEPT), DELETE, HELD],
    ['its own owner', owner().put('a', 'd').put('d', 'a', {}, 'ConfigMap'), DELETE],
    ['an endless chain', chain(30), UNKNOWN],
  ],
  'a Namespace with': [
    ['a kept object', namespace().put('a', null, KEPT), HELD],
    [
      'a kept object, whatever the propagation',
      namespace({ propagation: 'Orphan' }).put('a', null, KEPT),
      HELD,
    ],
    ['a kept neighbour', namespace().put('a', null, { ...KEPT, namespace: 'far' }), DELETE],
    [
      'a kept object of a kind that is not watched',
      namespace()
        .kind('Secret')
        .listed([{ keptBy: MARKS.keep }]),
      HELD,
    ],
    ['a kind that may not be listed', namespace().kind('Secret').listed([], 'forbidden'), UNKNOWN],
    ['a kind that is blind', namespace().coverage(WIDGET, 'blind'), LISTING],
    ['a kind whose watch may not have caught up', namespace().coverage(WIDGET, 'live', true), LISTING],
    [
      'a resumed watch, though no dependent is known',
      owner().coverage(WIDGET, 'live', true),
      LISTING,
      DELETE,
    ],
    [
      'a kind that the operator does without',
      namespace()
        .kind('Secret')
        .settings({ skipLists: ['Secret'] }),
      DELETE,
    ],
    ['Events and Leases', namespace().kind('Event').kind('Lease.coordination.k8s.io'), DELETE],
    [
      'a group that never answered',
      namespace().record({ type: 'discovery', failures: [{ group: 'x.io', message: '' }] }),
      UNKNOWN,
    ],
  ],
  'a CRD with': [
    ['a kept object', crd().put('a', null, KEPT, WIDGET), HELD],
    ['an object that owns a kept one', crd().put('a', null, {}, WIDGET).put('b', 'a', KEPT), HELD],
    ['an object in kube-system', crd().put('a', null, { namespace: 'kube-system' }, WIDGET), HELD],
    ['ordinary objects', crd().put('a', null, {}, WIDGET), DELETE],
    ['no served version', new Cluster(CRD, 'gadgets.example.com'), UNKNOWN],
  ],
  'beside a kind that is not watched, an object that': [
    ['is due', withSecrets(), LISTING],
    ['has a list that shows nothing', withSecrets().listed(), DELETE],
    [
      'has only a list from before it was due',
      new Cluster('ConfigMap', 'd', { grace: '5s' }).kind('Secret').listed().after(5),
      LISTING,
    ],
    [
      'has only a list from before a restore',
      withSecrets()
        .listed()
        .record({ type: 'epoch-started', detail: '' })
        .watch('ConfigMap', 'ServiceAccount', 'Namespace', CRD, 'PersistentVolumeClaim', WIDGET)
        .put('d', null, {}, 'ConfigMap'),
      LISTING,
    ],
    ['owns a kept one', withSecrets().listed([{ keptBy: MARKS.keep, ownerUids: ['d'] }]), HELD],
    [
      'owns one that owns a kept object',
      withSecrets()
        .listed([{ ownerUids: ['d'] }])
        .put('a', 's', KEPT),
      HELD,
    ],
    ['has a list that fails', withSecrets().listed([], 'server-error'), UNKNOWN],
    [
      'owns nothing in sight, and has a list that is forbidden',
      withSecrets().listed([], 'forbidden'),
      DELETE,
    ],
    [
      'owns something, and has a list that is forbidden',
      withSecrets().put('a', 'd').listed([], 'forbidden'),
      UNKNOWN,
    ],
  ],
  'an object that owns nothing in sight, beside a blind kind that': [
    ['may answer a list', blind(owner(), 'server-error'), LISTING, DELETE],
    ['may be listed, and not watched', blind(owner(), 'forbidden', ['watch']), LISTING, DELETE],
    ['has a kept dependent', listedWidgets([{ keptBy: MARKS.keep, ownerUids: ['d'] }]), HELD, DELETE],
    ['has none', listedWidgets([]), DELETE],
    ['cannot be listed either', listedWidgets([], 'server-error'), DELETE],
    ['may not be listed', blind(owner(), 'forbidden', ['list', 'watch']), DELETE],
    ['has just gone silent', blind(owner(), 'no-reply'), LISTING, DELETE],
    ['has long been silent', blind(owner({ grace: '1h' }), 'no-reply').after(3600), DELETE],
  ],
});

test('the verdict counts what would go, each object once, and names the protected one', () => {
  const given = withSecrets()
    .put('a', 'd')
    .put('b', 'a')
    .listed([{ ownerUids: ['a', 'b'] }]);
  expect(decide(given.view, 'd', given.now)[0].radius).toMatchObject({
    count: 3,
    kinds: { ServiceAccount: 2, Secret: 1 },
  });
  expect(decide(given.put('b', 'a', KEPT).view, 'd', given.now)[0].detail).toContain('ServiceAccount apps/b');
});

test.each([
  ['Orphan', 'Background', 'Orphan'],
  ['orphan', 'Foreground', 'Orphan'],
  ['Foreground', 'Background', 'Foreground'],
  ['Background', 'Orphan', 'Orphan'],
  ['Foreground', 'Orphan', 'Orphan'],
  ['Sideways', 'Background', 'Background'],
])("Kyverno's propagation policy %s, under a rule's %s, gives %s", (policy, propagation, sent) => {
  const { view, now } = withTtl(policy, { propagation });
  const [verdict] = decide(view, 'd', now);
  expect([1, 2].map((decider) => propagationOf(view, verdict, decider))).toEqual([propagation, sent]);
});

test("Kyverno's propagation policy means nothing without its TTL", () => {
  const { view, now } = owner({}, { annotations: { 'cleanup.kyverno.io/propagation-policy': 'Orphan' } });
  expect(propagationOf(view, decide(view, 'd', now)[0], 2)).toBe('Background');
});

test('a list that has grown old is made again before the attempt', () => {
  const { view, now } = withSecrets().listed().plan().after(31).clock();
  const [verdict] = decide(view, 'd', now);
  expect([closedGate(view, verdict, now).reason, listsFor(view, verdict)]).toEqual([
    'lists-stale',
    [{ kind: 'Secret', namespace: 'apps' }],
  ]);
});

test('the way back up passes dropped references, listed objects, the Namespace and the CRD', () => {
  const { view } = crd()
    .see('Namespace', { uid: 'n', name: 'apps' })
    .put('w', null, {}, WIDGET)
    .listed([{ ownerUids: ['w'] }])
    .put('a', 's')
    .put('a', null);
  expect([...containersOf(view, ['a'])].sort()).toEqual(['d', 'n', 's', 'w']);
});
