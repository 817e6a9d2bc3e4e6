import { expect, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { crdFor } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();

test("Kyverno's leftovers go, old and new, and what a policy means to stay stays", async () => {
  const { start, rule, kube, proxy, until, cli, deletes, namespace, owners, ...scene } =
    await newScene(servers);
  await kube.define(crdFor('kyverno.io', undefined, 'ClusterPolicy', 'Cluster'));
  await kube.define(crdFor('kyverno.io', undefined, 'Policy'));
  await kube.define(crdFor('policies.kyverno.io', undefined, 'GeneratingPolicy', 'Cluster'));
  const rules = (generate) => ({ spec: { rules: [{ name: 'copy', generate }] } });
  await kube.create('ClusterPolicy', { name: 'synced' }, rules({ synchronize: true }));
  await kube.create('ClusterPolicy', { name: 'once' }, rules({ synchronize: false }));
  const onDelete = rules({ synchronize: true });
  onDelete.spec.rules[0].match = { any: [{ resources: { operations: ['DELETE'] } }] };
  await kube.create('ClusterPolicy', { name: 'on-delete' }, onDelete);
  const retired = await kube.create('ClusterPolicy', { name: 'retired' }, rules({ synchronize: true }));
  await kube.create('Policy', { namespace: owners, name: 'local' }, rules({ synchronize: true }));
  await kube.create(
    'GeneratingPolicy',
    { name: 'modern' },
    { spec: { evaluation: { synchronize: { enabled: true } } } },
  );

  const [trigger, survivor, longGone] = [
    await scene.trigger(),
    await scene.trigger('survivor'),
    await scene.trigger('long-gone'),
  ];
  const generated = (name, policy, { metadata }, more = {}) => {
    const labels = {
      'policy-name': policy,
      'policy-namespace': '',
      'rule-name': 'copy',
      'trigger-kind': 'ServiceAccount',
      'trigger-group': '',
      'trigger-version': 'v1',
      'trigger-namespace': owners,
      'trigger-uid': metadata.uid,
      ...more,
    };
    const prefixed = Object.entries(labels).map(([key, value]) => [`generate.kyverno.io/${key}`, value]);
    return kube.create('ConfigMap', { namespace, name, labels: Object.fromEntries(prefixed) });
  };
  const doomed = [
    await generated('of-cluster-policy', 'synced', trigger),
    await generated('of-policy', 'local', trigger, { 'policy-namespace': owners }),
    await generated('of-generating', 'modern', trigger, {
      'policy-namespace': undefined,
      'rule-name': undefined,
      'trigger-name': 'owner',
    }),
    await generated('of-1-10', 'synced', trigger, { 'trigger-uid': undefined, 'trigger-name': 'owner' }),
    await generated('cloned', 'synced', trigger, { 'clone-source': '', 'source-uid': 's' }),
    await generated('of-retired', 'retired', survivor),
  ];
  const fromBefore = await generated('from-before', 'synced', longGone);
  const intended = [
    await generated('intended', 'once', trigger),
    await generated('farewell', 'on-delete', trigger),
    await generated('clone', 'retired', survivor, { 'source-uid': 's' }),
  ];
  const source = await generated('source', 'synced', trigger, { 'clone-source': '' });
  const unknown = await generated('unknown', 'never-seen', trigger);
  await kube.remove(longGone);

  await start({ rules: [rule({ when: { triggerGone: { from: 'Kyverno' } } })] });
  await until(fromBefore, DELETED);
  for (const each of [trigger, retired]) await kube.remove(each);
  for (const each of doomed) await until(each, DELETED);
  for (const each of intended) await until(each, { state: 'alive', reason: 'orphan-intended' });
  await until(source, { reason: 'no-rule' });
  await until(unknown, { state: 'held', reason: 'policy-unknown' });
  expect(deletes()).toHaveLength(doomed.length + 1);

  // A trigger that only a list can find is not taken for gone, and a policy out of sight decides nothing.
  const release = proxy.holdWatches(/serviceaccounts/);
  await until(await generated('early', 'synced', await scene.trigger('unseen')), ALIVE);
  release();
  proxy.on(/clusterpolicies/, ({ respond }) => respond(403, statusBody(403, 'Forbidden')));
  proxy.cutWatches(/clusterpolicies/);
  await scene.untilKind('ClusterPolicy', { state: 'blind' });
  await until(await generated('unreadable', 'synced', trigger), { state: 'held', reason: 'policy-unknown' });

  await cli('approve', '--yes', unknown.metadata.uid);
  await until(unknown, DELETED);
});

test("an expression follows any operator's labels down a chain, and a cycle does no harm", async () => {
  const { start, rule, kube, until, deletes, namespace } = await newScene(servers);
  const triggerGone = {
    from: 'Expression',
    kind: "'ConfigMap'",
    name: "has(object.metadata.labels) ? object.metadata.labels['example.com/parent'] : null",
  };
  await start({ rules: [rule({ when: { triggerGone } })] });
  const child = (name, parent) =>
    kube.create('ConfigMap', { namespace, name, labels: parent && { 'example.com/parent': parent } });
  const [root, middle, leaf] = [
    await child('root'),
    await child('middle', 'root'),
    await child('leaf', 'middle'),
  ];
  const cycle = [await child('hen', 'egg'), await child('egg', 'hen')];
  for (const each of [middle, leaf]) await until(each, ALIVE);
  for (const each of cycle) await until(each, { reason: 'trigger-alive' });

  await kube.remove(root);
  await until(leaf, { ...DELETED, causes: [{ name: 'middle' }, { name: 'root' }] });
  expect(deletes()).toEqual(['middle', 'leaf']);
  await kube.remove(cycle[0]);
  await until(cycle[1], DELETED);
});

test.runIf(IS_FULL)(
  'a TTL fires across a restart, one that cannot be read never does, and a wrong clock holds them all',
  async () => {
    const { start, launch, rule, kube, proxy, until, ask, problems, deletes, namespace } =
      await newScene(servers);
    const rules = [rule({ when: { expired: { from: 'Metadata' } } })];
    const first = await start({ rules });
    const create = (name, metadata) => kube.create('ConfigMap', { namespace, name, ...metadata });
    const unreadable = await create('unreadable', {
      annotations: { 'janitor/ttl': '1s', 'sexton.dev/ttl': '-5m' },
    });
    const outvoted = await create('outvoted', {
      annotations: { 'sexton.dev/ttl': '1s', 'janitor/expires': '2999-01-01' },
    });
    await until(unreadable, {
      state: 'held',
      reason: 'ttl-invalid',
      detail: expect.stringContaining('"-5m"'),
    });
    expect((await ask('status')).notices).toMatchObject([{ code: 'ttl-invalid' }]);

    const anHourBehind = () => ({ Date: new Date(Date.now() - 3_600_000).toUTCString() });
    const fault = proxy.on(/^GET \/version/, ({ respond }) => respond(200, {}, anHourBehind()));
    const timed = await create('timed', { labels: { 'cleanup.kyverno.io/ttl': '3s' } });
    await until(timed, { rule: 'orphans' });
    await first.stop('SIGKILL');
    await launch({ rules });
    await until(timed, { state: 'held', reason: 'clock-skew' });
    expect([await problems(), deletes()]).toEqual([expect.arrayContaining(['clock-skew']), []]);

    fault.lift();
    await until(timed, DELETED);
    await until(outvoted, { reason: 'not-expired' });
    expect(deletes()).toEqual(['timed']);
  },
);
