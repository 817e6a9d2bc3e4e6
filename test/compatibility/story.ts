import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { newKey } from '../support/age-key.ts';
import { auditEvent } from '../support/audit-events.ts';
import { snapshotOf } from '../support/etcd.ts';
import { crdFor, kubeOf, linkTo, ownedBy } from '../support/kube.ts';
import { newDriver, rule, until } from './driver.ts';

const inApps = (kind) => ({ kinds: [kind], namespaces: ['apps'] });
const RULES = [
  rule('CleanupRule', 'orphans', {
    match: inApps('cm'),
    when: { triggerGone: { from: 'Annotation' } },
    grace: '1s',
    budget: { max: 2, per: '1h' },
  }),
  rule('CleanupRule', 'old', {
    mode: 'DryRun',
    match: inApps('sa'),
    when: { expired: { after: '1s' } },
    grace: '0s',
  }),
  rule('CleanupRule', 'expired', {
    match: inApps('cm'),
    when: { expired: { from: 'Metadata' } },
    grace: '0s',
  }),
  rule('GenerateRule', 'copies', {
    match: { ...inApps('sa'), selector: { matchLabels: { copy: 'yes' } } },
    generate: [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'generated' }, data: { key: 'value' } },
    ],
    clone: [{ kind: 'Secret', namespace: 'default', name: 'registry' }],
  }),
];

const CONTROLLER = `import { defineController, defineResource } from 'kube-sexton';
const bucket = defineResource({ name: 'bucket', create: async ({ name }) => ({ id: name }), remove: async () => {} });
export default defineController({
  name: 'storage',
  for: { kinds: ['ServiceAccount'], selector: { matchLabels: { storage: 'yes' } } },
  mode: 'Enforce',
  resources: [bucket],
  reconcile: ({ metadata: { namespace, name } }) => ({
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'storage' } }],
    resources: { main: bucket({ name }) },
  }),
});
`;

/** Has the built command write every type of record into a new store, on a new control plane. */
export async function playStory(plane, home, store) {
  const kube = kubeOf(plane);
  const { write, signIn, cli, start, stop, ask, untilState, untilProblem, untilHealthy } = newDriver(
    plane,
    home,
    store,
  );
  const create = (kind, name, metadata = {}, rest = {}) =>
    kube.create(kind, { namespace: 'apps', name, ...metadata }, rest);

  // What is pruned and forgotten. With no right to kube-system, so that the cluster is pinned again after the cut.
  await kube.create('Namespace', { name: 'apps' });
  const reading = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch'] }];
  signIn((await kube.account('default', 'reader', reading, 'apps')).token);
  const [early, lasting] = [
    await create('ConfigMap', 'early'),
    await create('ConfigMap', 'lasting', {}, { data: { text: 'long \0 '.repeat(400) } }),
  ];
  await start(3, '--namespaces=apps', '--watch=cm');
  await untilState(early, 'alive');
  await kube.remove(early);
  await untilState(early, 'observed');
  await stop();

  signIn(plane.token);
  write('rules.json', { kind: 'List', items: RULES });
  write('storage.ts', CONTROLLER);
  const receiver = createServer((request, response) =>
    request.resume().on('end', () => response.end()),
  ).unref();
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const flags = [
    '--controller=storage.ts',
    `--notify-slack=http://127.0.0.1:${receiver.address().port}/`,
    '--rules=rules.json',
    '--watch=cm,sa,secrets',
    '--protect=ns/prod-*',
    '--redact=ConfigMap:data.password',
    `--seal-to=${(await newKey()).recipient}`,
  ];
  await start(0, ...flags);
  await untilHealthy();
  await cli('prune', '--before', '36h', '--yes');
  await kube.annotate(lasting, { stored: 'as a delta' });
  await create('Secret', 'secret', {}, { stringData: { key: 'value' } });

  await untilState(
    await create('ConfigMap', 'brief', { annotations: { 'sexton.dev/ttl': '1s' } }),
    'deleted',
  );

  // A wave over its budget, an approval, the actor and a restore.
  const trigger = await create('ServiceAccount', 'trigger');
  const linked = (name, more) => create('ConfigMap', name, { annotations: { ...linkTo(trigger), ...more } });
  const wave = [await linked('a'), await linked('b'), await linked('c')];
  const kept = await linked('kept', { 'sexton.dev/keep': 'true' });
  await create('ConfigMap', 'dependent', ownedBy(wave[0]));
  await untilState(trigger, 'dry-run');
  const deletedAt = new Date().toISOString();
  await kube.remove(trigger);
  for (const each of [...wave, kept]) await untilState(each, 'held');
  await sleep(10_000);
  await cli('approve', '--rule', 'orphans', '--yes');
  for (const each of wave) await untilState(each, 'deleted');
  write('audit.log', auditEvent(deletedAt, 'pipeline', { resource: 'serviceaccounts', name: 'trigger' }));
  await cli('ingest-audit', 'audit.log');

  // A user's controller makes an object and a resource, and both go with their trigger.
  const stored = await create('ServiceAccount', 'stored', { labels: { storage: 'yes' } });
  await until(async () =>
    (await ask('generated?state=in-place')).items.some(({ kind }) => kind === 'ExternalResource'),
  );
  await kube.remove(stored);
  await untilState(stored, 'observed');

  const source = { namespace: 'default', annotations: { 'sexton.dev/clone-to': 'apps' } };
  await create('Secret', 'registry', source, { stringData: { key: 'value' } });
  await create('ServiceAccount', 'team', { labels: { copy: 'yes' } });
  await until(() => kube.find('Secret', 'apps', 'registry'));
  await until(() => kube.find('ConfigMap', 'apps', 'generated'));
  write('bundle.json', await create('ConfigMap', 'installed'));
  await cli('teardown', '-f', 'bundle.json', '--yes');
  await cli('pause', '--note', 'for a release');
  await cli('release-finalizers', '--kinds', 'sa', '--yes');
  await cli('resume');

  write('rules.json', 'broken: [');
  await untilProblem('rule-file-broken');
  write('rules.json', { kind: 'List', items: RULES.filter(({ metadata }) => metadata.name !== 'old') });
  await untilHealthy();
  await cli('restore', wave[1].metadata.uid, '--apply');

  // Kinds that come and go, and a group that does not answer.
  const crd = await kube.define(crdFor('example.com'));
  await sleep(5000);
  await kube.remove(crd);
  const spec = {
    group: 'broken.example.com',
    version: 'v1',
    service: { namespace: 'apps', name: 'none' },
    insecureSkipTLSVerify: true,
    groupPriorityMinimum: 100,
    versionPriority: 1,
  };
  const broken = await kube.create('APIService', { name: 'v1.broken.example.com' }, { spec });
  await sleep(70_000);
  await kube.remove(broken);

  const goBack = await snapshotOf(plane, 'story');
  const lost = await create('ConfigMap', 'lost');
  await untilState(lost, 'alive');
  await kube.remove(kept);
  await untilState(kept, 'observed');
  await goBack();
  await until(async () => (await ask('status')).cluster.epoch === 2);
  await untilHealthy();

  await stop('SIGKILL');
  await start(0, '--roles=planner,worker,api');
  await sleep(8000);
  await stop();
}
