import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ruleCrds } from '@sexton/model';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { crdFor } from '../support/kube.ts';
import { SIGNING_SECRET, startReceiver } from '../support/receiver.ts';
import { useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';
import { toYaml } from '../support/teardown-scene.ts';
import { newUndoScene } from '../support/undo-scene.ts';
import { podSpec, workload } from '../support/workloads.ts';

const servers = useServers();

test('a Secret is cloned with no value in the log, and a held wave reaches the receivers and kubectl describe', async () => {
  const { kube, namespace, owners, start, rule, write, cli, sql, kubectl, until, ...scene } =
    await newUndoScene(servers);
  const receiver = await startReceiver();
  for (const crd of ruleCrds()) await kube.define(crd);
  await kube.apply(rule({ budget: { max: 1 } }));
  await kube.create(
    'GenerateRule',
    { name: 'copies' },
    {
      spec: {
        mode: 'Enforce',
        match: { kinds: ['ns'], namespaces: [namespace] },
        clone: [{ kind: 'Secret', namespace: owners, name: 'registry' }],
      },
    },
  );
  const login = (password) => ({
    '.dockerconfigjson': JSON.stringify({ auths: { 'example.com': { password } } }),
  });
  const source = await kube.create(
    'Secret',
    { namespace: owners, name: 'registry', annotations: { 'sexton.dev/clone-to': 't*' } },
    { type: 'kubernetes.io/dockerconfigjson', stringData: login('canary-1') },
  );
  const sexton = await start({
    rules: [],
    'notify-secret-file': write('signing', SIGNING_SECRET),
    env: {
      SEXTON_NOTIFY_WEBHOOK: `${receiver.url}/canary-hook`,
      SEXTON_NOTIFY_SLACK: `${receiver.url}/canary-slack`,
      SEXTON_EVENTS: 'true',
    },
  });

  const copy = () => kube.find('Secret', namespace, 'registry');
  await expect.poll(copy).toMatchObject({ type: source.type, data: source.data });
  const changed = await kube.patch(source, { stringData: login('canary-2') });
  await expect.poll(copy).toMatchObject({ data: changed.data });
  await kube.patch(await copy(), { stringData: login('edited') });
  await expect.poll(copy).toMatchObject({ data: changed.data });
  await kube.remove(source);
  await expect.poll(async () => (await cli('status')).stdout).toContain('whose source does not exist');

  const trigger = await scene.trigger();
  for (const name of ['a', 'b'])
    await until(await scene.downstream(name, trigger), { reason: 'trigger-alive' });
  receiver.answers.push([500]);
  await kube.remove(trigger);
  await expect.poll(() => receiver.posts.length).toBe(3);
  const hooks = receiver.posts.filter(({ path }) => path === '/canary-hook');
  expect(new Webhook(SIGNING_SECRET).verify(hooks[0].body, hooks[0].headers)).toMatchObject({
    type: 'held',
    data: { count: 2, next: 'sexton approve --rule orphans' },
  });
  await expect
    .poll(() => kubectl(['describe', 'cm/a']))
    .toMatch(/Warning +DeletionHeld .*sexton +The rule orphans is held back from deleting it \(budget\)/);
  await cli('approve', '--rule', 'orphans', '--yes');
  await expect
    .poll(() => kubectl(['describe', 'cleanuprule/orphans']))
    .toMatch(/DeletionHeld[\s\S]*Normal +Deleted .*Deleted \d objects?\./);
  await expect.poll(() => receiver.posts.at(-1).body).toContain('no longer waits');

  const everything = JSON.stringify([
    await sql('select data from records'),
    await sql('select body from audit_versions'),
    sexton.output,
  ]);
  for (const secret of ['canary', changed.data['.dockerconfigjson'], SIGNING_SECRET.slice(6)])
    expect(everything).not.toContain(secret);
});

test.runIf(IS_FULL)(
  'a Helm release is removed from its own record, with what Helm leaves, and comes back',
  async () => {
    const { kube, namespace, home, write, helm, kubectl, cli, proxy, recipient, key, apply, kubeconfig } =
      await newUndoScene(servers);
    for (const folder of ['chart/templates', 'chart/crds'])
      mkdirSync(join(home, folder), { recursive: true });
    const configMap = (name, annotations = {}) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, annotations },
    });
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const set = workload(
      'StatefulSet',
      namespace,
      'db',
      { serviceName: 'db', volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] },
      podSpec('db:1'),
    );
    const objects = [
      set,
      configMap('settings'),
      configMap('precious', { 'helm.sh/resource-policy': 'keep' }),
    ];
    const hooks = [
      configMap('migration', { 'helm.sh/hook': 'pre-install' }),
      configMap('farewell', { 'helm.sh/hook': 'pre-delete' }),
    ];
    write('chart/Chart.yaml', { apiVersion: 'v2', name: 'shop', version: '1.0.0' });
    write('chart/templates/all.yaml', toYaml([...objects, ...hooks]));
    write('chart/crds/widget.yaml', toYaml([crdFor(`${namespace}.example.com`)]));
    for (const verb of ['install', 'upgrade']) await helm([verb, 'shop', join(home, 'chart')]);
    // No controller runs here, so nothing would take the usual finalizer off a claim.
    for (const [name, labels] of [
      ['data-db-0', set.spec.selector.matchLabels],
      ['data-db-1', { app: 'another' }],
    ])
      await kube.patch(
        await kube.create('PersistentVolumeClaim', { namespace, name, labels }, { spec: claim }),
        { metadata: { finalizers: null } },
      );

    const teardown = (...args) =>
      cli(
        'teardown',
        '--kubeconfig',
        kubeconfig,
        '-n',
        namespace,
        '--seal-to',
        recipient,
        '--yes',
        '--release',
        ...args,
      );
    expect(await teardown('shp')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('There is no Helm release "shp"'),
    });
    expect((await teardown('shop')).stderr).toContain(
      'delete hooks, which Sexton does not run: ConfigMap farewell.',
    );
    const refused = await teardown('shop', '--skip-hooks');
    expect(refused.stdout).toMatch(
      /Extras[^:]*:\n.*ConfigMap \S+migration.*\n.*CustomResourceDefinition.*\n.*data-db-0.*\n\n[\s\S]*3 extras.*--keep-extras/,
    );

    // A run that stops before the record leaves the release listed, and is carried on.
    const settings = await kube.patch(await kube.find('ConfigMap', namespace, 'settings'), {
      metadata: { finalizers: ['example.com/theirs'] },
    });
    expect((await teardown('shop', '--skip-hooks', '--delete-extras', '--timeout', '2s')).code).toBe(1);
    await kube.patch(settings, { metadata: { finalizers: null } });
    expect(await helm(['list', '--short'])).toBe('shop\n');
    const done = await teardown('shop', '--skip-hooks', '--delete-extras');
    expect([done.code, await helm(['list', '--short'])]).toEqual([0, '']);
    expect(proxy.seen(/^DELETE/).at(-1).line).toContain('sh.helm.release.v1.shop.v2');
    expect(await kubectl(['get', 'cm,pvc,sts,secret', '-o', 'name'])).toBe(
      'configmap/precious\npersistentvolumeclaim/data-db-1\n',
    );
    expect(await teardown('shop')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('There is nothing to delete.'),
    });

    // The claim would never be bound here, so this does not wait for that.
    const { outcomes } = await apply('--teardown', 'last', '--identity', key, '--timeout', '1s');
    expect(outcomes).toMatchObject({
      'ConfigMap/migration': 'created',
      'Secret/sh.helm.release.v1.shop.v2': 'created',
    });
    expect(await helm(['list', '--short'])).toBe('shop\n');
    expect(await kubectl(['get', 'cm/settings', 'sts/db', '-o', 'name'])).toBe(
      'configmap/settings\nstatefulset.apps/db\n',
    );
    expect(await cli('replay')).toMatchObject({ code: 0 });
  },
);
