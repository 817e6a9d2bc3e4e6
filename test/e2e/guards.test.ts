import { afterAll, beforeAll, expect, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { crdFor, linkTo, ownedBy } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { startControllers } from '../support/servers.ts';

const servers = useServers();
let controllers: { stop(): Promise<void> };
beforeAll(async () => {
  controllers = await startControllers(servers.plane);
});
afterAll(() => controllers?.stop());

const KEPT = { annotations: { 'sexton.dev/keep': 'true' } };
const held = (reason, words = '') => ({ state: 'held', reason, detail: expect.stringContaining(words) });

test('a Namespace, a CRD or an owner is held while it would take a protected object, watched or not', async () => {
  const { start, rule, kube, proxy, until, deletes, namespace, owners } = await newScene(servers);
  const due = { metadata: { labels: { due: namespace } } };
  const crd = await kube.define(crdFor('radius.example.com'));
  const widget = await kube.apply({
    apiVersion: 'radius.example.com/v1',
    kind: 'Widget',
    metadata: { namespace: owners, name: 'precious', ...KEPT },
  });
  const doomed = await kube.create('Namespace', { name: `${namespace}-doomed` });
  const resident = await kube.create(
    'Secret',
    { namespace: doomed.metadata.name, name: 'tls', ...KEPT },
    { stringData: { key: 'canary-value' } },
  );
  const owner = await kube.create('ConfigMap', { namespace, name: 'owner' });
  const child = await kube.create('Secret', { namespace, name: 'child', ...ownedBy(owner) });
  const grandchild = await kube.create('ServiceAccount', {
    namespace,
    name: 'grandchild',
    ...ownedBy(child),
    ...KEPT,
  });
  for (const each of [crd, doomed, owner]) await kube.patch(each, due);
  const match = { kinds: ['ns', 'crd', 'cm'], selector: { matchLabels: due.metadata.labels } };
  await start({ rules: [rule({ match, when: { expired: { after: '0s' } } })], 'skip-lists': null });

  await until(crd, held('takes-protected', `Widget.radius.example.com ${owners}/precious`));
  await until(doomed, held('takes-protected', `Secret ${doomed.metadata.name}/tls`));
  await until(owner, held('takes-protected', `ServiceAccount ${namespace}/grandchild`));

  const fault = proxy.on(/-doomed\/secrets\?/, ({ respond }) => respond(403, statusBody(403, 'Forbidden')));
  await kube.annotate(resident, { 'sexton.dev/keep': null });
  await until(doomed, held('blast-radius-unknown', 'Listing Secret fails'));
  expect(deletes()).toEqual([]);

  fault.lift();
  for (const each of [widget, grandchild]) await kube.annotate(each, { 'sexton.dev/keep': null });
  await until(owner, { ...DELETED, blastRadius: { count: 2, kinds: { Secret: 1, ServiceAccount: 1 } } });
  await until(crd, { ...DELETED, blastRadius: { count: 1 } });
  await until(doomed, { ...DELETED, blastRadius: { kinds: { Secret: 1 } } });
  await expect.poll(() => kube.exists(grandchild)).toBe(false);
});

test('a rule that matches everything leaves alone what the cluster needs, and what the flags name', async () => {
  const { start, rule, kube, until, ask, deletes, namespace, owners } = await newScene(servers);
  const node = await kube.create('Node', { name: namespace });
  const [ours, theirs, ordinary] = [
    await kube.create('ConfigMap', { namespace: owners, name: 'settings' }),
    await kube.create('ConfigMap', { namespace, name: 'tls-ca' }),
    await kube.create('ConfigMap', { namespace, name: 'ordinary' }),
  ];
  await kube.create('ConfigMap', { namespace: 'kube-system', name: 'system-settings' });
  const everything = {
    kinds: ['cm', 'ns', 'node', 'clusterrole'],
    condition: `!object.metadata.name.matches('^t[0-9a-f]{8}(-|$)') || object.kind == 'Node'`,
  };
  await start({
    rules: [rule({ match: everything, when: { expired: { after: '0s' } } })],
    'own-namespace': owners,
    protect: 'cm/*/tls-*',
  });

  for (const each of [node, ours, theirs]) await until(each, held('protected'));
  await until(ordinary, DELETED);
  for (const object of ['ns/default', 'ns/kube-system', 'clusterrole/cluster-admin', 'cm/system-settings'])
    expect(await ask('why', { object })).toMatchObject(held('protected'));
  expect(deletes()).toEqual(['ordinary']);
});

test('what comes back, has a controller, or lost its trigger in a doubtful way waits for a person', async () => {
  const { start, kube, proxy, until, ask, cli, deletes, namespace, ...scene } = await newScene(servers);
  await start();
  const [trigger, replaced] = [await scene.trigger(), await scene.trigger('replaced')];
  const controller = await kube.create('ServiceAccount', { namespace, name: 'controller' });
  const unseen = { ...trigger, metadata: { ...trigger.metadata, name: 'unseen', uid: 'no-such-uid' } };
  const doubtful = {
    'controller-owned': await scene.downstream('controlled', trigger, ownedBy(controller, true)),
    'trigger-replaced': await scene.downstream('replaced', replaced),
    'restored-from-backup': await scene.downstream('restored', unseen, {
      labels: { 'velero.io/restore-name': 'r' },
    }),
    'trigger-never-seen': await scene.downstream('by-name', unseen, {
      annotations: { 'sexton.dev/trigger-uid': undefined },
    }),
  };
  await until(await scene.downstream('stubborn', trigger), ALIVE);
  proxy.on(
    /^DELETE.*stubborn/,
    async ({ swallow, respond }) => {
      respond(200, await swallow());
      await scene.downstream('stubborn', trigger);
    },
    5,
  );
  const replacing = proxy.on(
    /^GET.*serviceaccounts\/replaced$/,
    async ({ forward }) => {
      await scene.trigger('replaced');
      await forward();
    },
    1,
  );
  for (const each of [trigger, replaced]) await kube.remove(each);

  for (const [reason, object] of Object.entries(doubtful))
    await until(object, held(reason, 'sexton approve'));
  await expect.poll(() => ask('why', { object: 'cm/stubborn', namespace })).toMatchObject(held('recreated'));
  expect((await ask('status')).notices).toMatchObject([{ code: 'recreated' }]);
  expect([replacing.hits, deletes()]).toEqual([1, ['stubborn', 'stubborn', 'stubborn']]);

  expect(
    (await cli('approve', '--yes', ...Object.values(doubtful).map(({ metadata }) => metadata.uid))).code,
  ).toBe(0);
  for (const object of Object.values(doubtful)) await until(object, DELETED);
});

test('references and annotations from another namespace gain nothing, and make no owner look absent', async () => {
  // The garbage collector would delete an object with such a reference before Sexton could report it.
  await controllers.stop();
  const { start, kube, until, why, deletes, namespace, owners, ...scene } = await newScene(servers);
  await start();
  const [trigger, gone] = [await scene.trigger(), await scene.trigger('gone')];
  const honest = await scene.downstream('honest', trigger);
  const stray = await kube.create('ConfigMap', { namespace, name: 'stray', ...ownedBy(trigger) });
  const misdirected = await scene.downstream('misdirected', trigger, {
    annotations: { 'sexton.dev/trigger-namespace': namespace },
  });
  const outOfReach = await kube.create('ConfigMap', {
    namespace: owners,
    name: 'out-of-reach',
    annotations: { ...linkTo(gone), 'sexton.dev/ttl': '1s' },
  });
  const inReach = await scene.downstream('in-reach', gone);
  await kube.remove(gone);

  await until(stray, { owners: [{ uid: trigger.metadata.uid, namespace: owners, state: 'invalid' }] });
  await until(misdirected, held('link-invalid'));
  await until(inReach, DELETED);
  expect([await why(honest), await why(trigger), await why(outOfReach)]).toMatchObject([
    ALIVE,
    { state: 'alive' },
    { reason: 'no-rule' },
  ]);
  expect(deletes()).toEqual(['in-reach']);
});
