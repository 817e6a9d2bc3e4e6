import { kubeconfigFor } from '@sexton/sandbox';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { crdFor, ownedBy } from '../support/kube.ts';
import { execute, programsOf } from '../support/programs.ts';
import { DELETED, newScene, temporaryFolder, useServers } from '../support/scene.ts';
import { createDatabase, startControllers } from '../support/servers.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
beforeAll(async () => (await startControllers(servers.plane)).stop);

const GONE = { state: 'observed' };

async function restoring(options) {
  const scene = await newScene(servers);
  await scene.start(options);
  const restoreAs = (token, object, ...args) =>
    scene.cli(
      'restore',
      object.metadata.uid,
      '--apply',
      '-o',
      'json',
      '--kubeconfig',
      scene.write(`kubeconfig-${token.length}`, kubeconfigFor({ server: scene.proxy.url }, { token })),
      ...args,
    );
  return {
    ...scene,
    restoreAs,
    restore: (object, ...args) => restoreAs(servers.plane.token, object, ...args),
  };
}
const outcomesOf = ({ json }) => json.items.map(({ name, outcome }) => `${name} ${outcome}`);

test('a deleted Namespace comes back with what went with it, owners first, and nothing is overwritten', async () => {
  const { kube, until, cli, restore, namespace } = await restoring({
    rules: [],
    watch: 'cm,sa,secret,svc,job',
  });
  const home = await kube.find('Namespace', undefined, namespace);
  const root = await kube.create('ServiceAccount', { namespace, name: 'root' });
  const middle = await kube.create(
    'ConfigMap',
    { namespace, name: 'middle', ...ownedBy(root) },
    { data: { no: 'no', nul: '\0' } },
  );
  const job = {
    spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'c', image: 'c' }] } } },
  };
  const others = [
    await kube.create('ConfigMap', { namespace, name: 'leaf', ...ownedBy(middle) }),
    await kube.create('ConfigMap', { namespace, name: 'controlled', ...ownedBy(root, true) }),
    await kube.create('Secret', { namespace, name: 'secret' }, { stringData: { key: 'value' } }),
    await kube.create('Service', { namespace, name: 'service' }, { spec: { ports: [{ port: 80 }] } }),
    await kube.apply({ apiVersion: 'batch/v1', kind: 'Job', metadata: { namespace, name: 'job' }, ...job }),
  ];
  const earlier = await kube.create('ConfigMap', { namespace, name: 'deleted-on-purpose' });
  await kube.remove(earlier);
  await until(earlier, GONE);
  await kube.remove(home);
  for (const each of [home, root, middle, ...others]) await until(each, GONE);

  const printed = await cli('restore', 'secret/secret', '-n', namespace);
  expect([parse(printed.stdout).data, printed.stderr]).toEqual([
    {},
    expect.stringContaining("A Secret's values were never kept"),
  ]);

  const first = await restore(home, '--cascade');
  expect([first.code, outcomesOf(first).sort()]).toEqual([
    1,
    [
      'controlled left-out',
      'job created',
      'leaf created',
      'middle created',
      'root created',
      'secret failed',
      'service created',
      `${namespace} created`,
    ],
  ]);
  const [newRoot, newMiddle] = [
    await kube.find('ServiceAccount', namespace, 'root'),
    await kube.find('ConfigMap', namespace, 'middle'),
  ];
  expect(newMiddle).toMatchObject({
    data: middle.data,
    metadata: { ownerReferences: [{ uid: newRoot.metadata.uid }] },
  });
  expect(await kube.find('Secret', namespace, 'secret')).toBeUndefined();
  expect((await until(middle, GONE)).evidence.at(-1).summary).toContain(newMiddle.metadata.uid);

  const edited = await kube.patch(newMiddle, { data: { no: 'edited' } });
  expect(outcomesOf(await restore(middle))).toEqual(['middle restored']);
  expect(await kube.find('ConfigMap', namespace, 'middle')).toEqual(edited);
  expect((await cli('restore', home.metadata.uid, '--cascade')).stdout).not.toContain('kind: Secret');

  const parent = await kube.create('ConfigMap', { namespace, name: 'parent' });
  const child = await kube.create('ConfigMap', { namespace, name: 'child', ...ownedBy(parent) });
  await kube.remove(parent);
  await until(child, GONE);
  await kube.create('ConfigMap', { namespace, name: 'parent' });
  expect(outcomesOf(await restore(parent, '--cascade'))).toEqual(['parent exists', 'child created']);
  expect((await kube.find('ConfigMap', namespace, 'child')).metadata.ownerReferences).toBeUndefined();
});

test('what restore prints goes through kubectl, and the same bytes come back', async () => {
  const { kube, until, cli, namespace } = await restoring({ rules: [], watch: 'cm' });
  const data = {
    mode: '0o644',
    mask: '0X1F',
    Makefile: '\tall:\n\tmake\n\n',
    breaks: 'a\u2028b\u0085c',
    TOKEN_TTL_SECONDS: '3600',
    DB_PASSWORD_FILE: '/run/secrets/db',
  };
  const object = await kube.create('ConfigMap', { namespace, name: 'awkward' }, { data });
  await kube.remove(object);
  await until(object, GONE);
  const { kubectl } = await programsOf('kubectl');
  await execute(kubectl, ['create', '--kubeconfig', servers.plane.kubeconfig, '--filename', '-'], {
    env: { HOME: temporaryFolder() },
    input: (await cli('restore', object.metadata.uid)).stdout,
  });
  expect((await kube.find('ConfigMap', namespace, 'awkward')).data).toEqual(data);
});

test.runIf(IS_FULL)('a CRD comes back with its objects, to the last digit', async () => {
  const { kube, until, untilKind, restore, cli, namespace } = await restoring({ rules: [], watch: null });
  const crd = await kube.define(crdFor(`${namespace}.example.com`));
  await untilKind('Widget', { state: 'live' });
  const path = `/apis/${namespace}.example.com/v1/namespaces/${namespace}/widgets`;
  const widget = await kube.send('POST', path, {
    apiVersion: `${namespace}.example.com/v1`,
    kind: 'Widget',
    metadata: { name: 'w' },
    spec: { big: 2 ** 60 },
  });
  await until(widget, { state: 'alive' });
  await kube.remove(crd);
  for (const each of [widget, crd]) await until(each, GONE);
  const [big] = /big: \d+/.exec((await cli('history', widget.metadata.uid)).stdout);
  const restored = await restore(crd, '--cascade');
  expect(outcomesOf(restored), restored.stdout).toEqual([`${crd.metadata.name} created`, 'w created']);
  await until({ metadata: { uid: restored.json.items[1].createdUid } }, { state: 'alive' });
  expect((await cli('history', restored.json.items[1].createdUid)).stdout).toContain(big);
});

test.runIf(IS_FULL)(
  "restore warns of the rule, acts with the caller's rights, and not during a pause",
  async () => {
    const { kube, until, cli, restore, restoreAs, trigger, downstream, owners } = await restoring();
    const owner = await trigger();
    const orphan = await downstream('orphan', owner);
    await kube.remove(owner);
    await until(orphan, DELETED);
    expect((await cli('restore', orphan.metadata.uid)).stderr).toContain(
      'The rule orphans would delete it again',
    );

    const { token } = await kube.account(owners, 'reader', [
      { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] },
    ]);
    expect((await restoreAs(token, orphan)).json.items).toMatchObject([
      { outcome: 'failed', message: expect.stringContaining('cannot create') },
    ]);
    await cli('pause');
    expect((await restore(orphan)).json.items).toMatchObject([
      { outcome: 'failed', message: expect.stringContaining('paused') },
    ]);
    await cli('resume');

    const together = await restore(owner, '--cascade');
    expect([together.code, together.json.items.flatMap(({ warnings }) => warnings)]).toEqual([0, []]);
    await until({ metadata: { uid: together.json.items[1].createdUid } }, { reason: 'trigger-alive' });
  },
);

test.runIf(IS_FULL)(
  'a backtest over a recording gives the deletions of enforcing the rule, and the log moves to another store',
  async () => {
    const play = async (isEnforced) => {
      const scene = await newScene(servers);
      const { start, rule, kube, trigger, downstream, until, namespace } = scene;
      const rules = [rule({ grace: '1s' })];
      const sexton = await start({ rules: isEnforced ? rules : [], watch: 'sa,cm' });
      const [gone, alive] = [await trigger('gone'), await trigger('alive')];
      const first = await downstream('first', gone);
      const child = await kube.create('ServiceAccount', { namespace, name: 'child', ...ownedBy(first) });
      const last = await downstream('of-child', child);
      await downstream('kept', gone, { annotations: { 'sexton.dev/keep': 'true' } });
      await until(await downstream('wanted', alive), { state: 'alive' });
      await kube.remove(gone);
      await until(gone, GONE);
      if (isEnforced) await until(last, DELETED);
      return { ...scene, sexton, file: scene.write('proposed.json', rules[0]) };
    };
    const [recording, enforcing] = [await play(false), await play(true)];
    const namesIn = ({ items }) => items.map(({ name }) => name).sort();
    const deleted = namesIn(await enforcing.ask('deletions', { state: 'deleted' }));
    expect(deleted).toEqual(['first', 'of-child']);

    const { cli, sexton, file, start, rule, until, kube, namespace } = recording;
    await cli('export', 'all.sexton', '--server', sexton.url);
    expect(namesIn((await cli('backtest', file, '--store', 'all.sexton', '-o', 'json')).json)).toEqual(
      deleted,
    );

    await sexton.stop();
    const store = await createDatabase(servers.postgres);
    expect((await cli('import', 'all.sexton', '--store', store)).code).toBe(0);
    await start({ store, rules: [rule()], watch: 'sa,cm', retain: '2s' });
    expect((await cli('resume', '--store', store, '-o', 'json')).json.changed).toBe(true);
    await expect.poll(() => kube.find('ConfigMap', namespace, 'of-child')).toBeUndefined();
    await expect.poll(async () => (await recording.ask('status')).pruned).not.toBe(null);
    await until(await kube.find('ConfigMap', namespace, 'kept'), { state: 'held' });
    await expect.poll(() => recording.ask('replay')).toMatchObject({ mismatches: [], chainIntact: true });
  },
);
