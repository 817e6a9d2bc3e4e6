import { readFileSync } from 'node:fs';
import { GUARDS, MARKS, reason } from '@sexton/model';
import { expect, test } from 'vitest';
import { Given, PERSON } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';
import { writeReason } from '../../model/src/records/generate-verdict.ts';

const RBAC = 'ClusterRole.rbac.authorization.k8s.io';
const DELETE = 'delete trigger-gone';
const orphan = (annotations = {}, metadata = {}, spec = {}) =>
  new Given(spec).trigger().downstream(annotations, metadata).gone().read();
/** An object that is past its time, under a rule for its kind. */
const expired = (kind, metadata) =>
  new Given({ match: { kinds: [kind] }, when: { expired: { after: '1s' } } })
    .watch(kind)
    .see(kind, { uid: 'd', name: 'd', ...metadata })
    .after(5);
const inNamespace = (namespace, metadata = {}) => expired('ConfigMap', { namespace, ...metadata });
const controlled = (spec = {}, controller = true) =>
  orphan(
    {},
    { ownerReferences: [{ apiVersion: 'v1', kind: 'ServiceAccount', name: 'c', uid: 'c', controller }] },
    spec,
  );
const withController = (given, namespace = 'apps') =>
  given.see('ServiceAccount', { namespace, name: 'c', uid: 'c' });

/** Sexton has deleted earlier lives of the name, each some time after the last. */
function comeback(lives, secondsApart = 1, triggerOf = () => 't1') {
  const given = new Given();
  for (let life = 0; life <= lives; life += 1) {
    const uid = life === lives ? 'd' : `d${life}`;
    given
      .after(secondsApart)
      .downstream({ [MARKS.triggerUid]: triggerOf(life) }, { uid })
      .read();
    if (life < lives) given.plan().attempt(uid).gone(uid);
  }
  return given;
}

const restoredAt = (creationTimestamp) =>
  new Given()
    .trigger()
    .after(10)
    .gone()
    .after(20)
    .downstream({}, { creationTimestamp, labels: { 'velero.io/restore-name': 'x' } })
    .read();

testVerdicts({
  'what Velero restored': [
    ['after its trigger went', restoredAt('2030-01-01T00:00:30Z'), 'hold restored-from-backup', DELETE],
    ['while its trigger lived', restoredAt('2030-01-01T00:00:05Z'), DELETE],
  ],
  'the keep mark': [
    ['of Helm, however it is spelt', orphan({ 'helm.sh/resource-policy': ' Keep ' }), 'hold keep'],
    ['of Helm, with another value', orphan({ 'helm.sh/resource-policy': 'delete' }), DELETE],
    ...['Prune=false', 'Validate=false, Delete=false', 'Prune=confirm', 'Delete=confirm'].map((options) => [
      `of Argo CD, ${options}`,
      orphan({ 'argocd.argoproj.io/sync-options': options }),
      'hold keep',
    ]),
    [
      'of Argo CD, with other options',
      orphan({ 'argocd.argoproj.io/sync-options': 'PruneLast=true,Validate=false' }),
      DELETE,
    ],
    ['of Flux', orphan({ 'kustomize.toolkit.fluxcd.io/prune': 'Disabled' }), 'hold keep'],
    [
      'of Flux, as a label',
      orphan({}, { labels: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } }),
      'hold keep',
    ],
    ...[
      ['kustomize.toolkit.fluxcd.io/reconcile', 'Disabled'],
      ['kustomize.toolkit.fluxcd.io/ssa', 'Ignore'],
      ['kapp.k14s.io/noop', ''],
      ['kapp.k14s.io/exists', ''],
    ].flatMap(([key, value]) => [
      [key, orphan({ [key]: value }), 'hold keep', DELETE],
      [`${key}, as a label`, orphan({}, { labels: { [key]: value } }), 'hold keep', DELETE],
    ]),
    ['of Flux, with another value', orphan({ 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' }), DELETE],
    ['of kapp', orphan({ 'kapp.k14s.io/delete-strategy': 'orphan' }), 'hold keep'],
    [
      'on a Secret whose value it happens to be',
      new Given({ match: { kinds: ['Secret'] }, when: { expired: { after: '0s' } } }).watch('Secret').see(
        'Secret',
        {
          uid: 'd',
          name: 'd',
          namespace: 'a',
          annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' },
        },
        { data: { a: btoa('Prune=false') } },
      ),
      'hold keep',
    ],
    [
      'that comes after an approval',
      withController(controlled())
        .plan()
        .approve()
        .downstream({ [MARKS.keep]: 'true' }),
      'hold keep',
    ],
  ],
  'protection of': [
    ['what is in kube-system', inNamespace('kube-system'), 'hold protected'],
    ['a kube- Namespace', expired('Namespace', { name: 'kube-public' }), 'hold protected'],
    ['the default Namespace', expired('Namespace', { name: 'default' }), 'hold protected'],
    ['what is in it', inNamespace('default'), 'delete expired'],
    ['a Namespace that the rule names', expired('Namespace', { name: 'kubernetes' }), 'delete expired'],
    ['a Node', expired('Node', {}), 'hold protected'],
    [
      'bootstrap RBAC',
      expired(RBAC, { labels: { 'kubernetes.io/bootstrapping': 'rbac-defaults' } }),
      'hold protected',
    ],
    [
      "Sexton's own RBAC",
      expired(RBAC, { labels: { 'app.kubernetes.io/name': 'sexton' } }),
      'hold protected',
    ],
    ["Sexton's rules", expired('CleanupRule.sexton.dev', {}), 'hold protected'],
    ["Sexton's namespace", inNamespace('ops').settings({ home: 'ops' }), 'hold protected'],
    ['a kind, by a flag', inNamespace('a').settings({ protect: ['ConfigMap'] }), 'hold protected'],
    [
      'a namespace, by a flag',
      inNamespace('prod-eu').settings({ protect: ['Namespace/prod-*'] }),
      'hold protected',
    ],
    [
      'another name, by a flag',
      inNamespace('a').settings({ protect: ['*/a/e*', 'Secret'] }),
      'delete expired',
    ],
    [
      'a default that is lifted',
      inNamespace('kube-x').settings({ unprotect: ['Namespace/kube-x'] }),
      'delete expired',
    ],
    [
      'what is both lifted and added',
      inNamespace('kube-x').settings({ unprotect: ['*'], protect: ['ConfigMap/d'] }),
      'hold protected',
    ],
    [
      'a keep mark, with all lifted',
      orphan({ [MARKS.keep]: 'true' }).settings({ unprotect: ['*'] }),
      'hold keep',
    ],
  ],
  'a pause that': [
    ['lasts', orphan().pause(), 'hold paused'],
    ['is over', orphan().pause().plan().record({ type: 'resumed', by: PERSON }), DELETE],
    ['meets a dry run', orphan({}, {}, { mode: 'DryRun' }).pause(), 'dry-run trigger-gone'],
    ['meets an approval', withController(controlled()).pause().plan().approve(), 'hold paused'],
  ],
  'a controller that': [
    ['lives', withController(controlled()), 'hold controller-owned'],
    ['was never seen', controlled(), 'hold controller-owned'],
    ['is in another namespace', withController(controlled(), 'elsewhere'), 'hold controller-owned'],
    ['is gone', withController(controlled()).gone('c'), DELETE],
    ['is a mere owner', withController(controlled({}, false)), DELETE],
    ['the rule does not mind', withController(controlled({ deleteControlled: true })), DELETE],
    ['a person does not mind', withController(controlled()).plan().approve(), DELETE],
    [
      'a person did not mind, under an earlier rule',
      withController(controlled()).plan().approve().rule(),
      'hold controller-owned',
    ],
  ],
  'an object that is created again': [
    ['twice', comeback(2), DELETE],
    ['three times', comeback(3), 'hold recreated'],
    ['three times, and is approved', comeback(3).plan().approve(), DELETE],
    ['three times, an hour apart', comeback(3, 3600), DELETE],
    ['three times, each for a new trigger', comeback(3, 1, (life) => `t${life}`), DELETE],
  ],
  'an approval, where the trigger': [
    ['was replaced', orphan().trigger('t2').plan().approve().read('present', 't2'), DELETE],
    [
      'was replaced, and no read agrees',
      new Given().trigger().downstream().gone().trigger('t2').plan().approve(),
      'wait confirming',
    ],
    [
      'was never seen',
      new Given()
        .downstream({ [MARKS.triggerUid]: undefined })
        .plan()
        .approve()
        .read(),
      DELETE,
    ],
    [
      'turns out to exist',
      new Given()
        .downstream({ [MARKS.triggerUid]: undefined })
        .plan()
        .approve()
        .read('present', 't1'),
      'none trigger-alive',
    ],
    [
      'may be restored next',
      new Given()
        .downstream({}, { labels: { 'velero.io/restore-name': 'x' } })
        .plan()
        .approve()
        .read(),
      DELETE,
    ],
    [
      'is then changed for another',
      orphan()
        .trigger('t2')
        .plan()
        .approve()
        .downstream({ [MARKS.triggerUid]: 't0' }),
      'hold trigger-replaced',
    ],
    [
      'was replaced, and more stands in the way',
      withController(controlled()).trigger('t2').pause(),
      'hold trigger-replaced+controller-owned+paused',
    ],
  ],
  'a clock that': [
    ['is ahead', inNamespace('a').clock(31_000), 'hold clock-skew'],
    ['is behind', inNamespace('a').clock(-31_000), 'hold clock-skew'],
    ['is near enough', inNamespace('a').clock(30_000), 'delete expired'],
    ['no expiry depends on', orphan().clock(3_600_000), DELETE],
  ],
});

test('the table of guards in the docs is the one in the code', () => {
  const rows = [
    ...readFileSync('docs/reference/guards.md', 'utf8').matchAll(
      /^\| `([a-z-]+)` +\|.*?\| (blocks|approvable|n\/a) +\| (\S+) +\| (\S+) +\|$/gm,
    ),
  ];
  expect(
    Object.fromEntries(
      rows.map(([, guard, cleanup, generate, teardown]) => [guard, { cleanup, generate, teardown }]),
    ),
  ).toEqual(GUARDS);
});

test('the docs explain every reason', () => {
  const docs = ['states', 'guards'].map((page) => readFileSync(`docs/reference/${page}.md`, 'utf8')).join();
  expect([...reason.options, ...writeReason.options].filter((each) => !docs.includes(`\`${each}\``))).toEqual(
    [],
  );
});
