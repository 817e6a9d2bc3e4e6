import { resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { newKey } from '../support/age-key.ts';
import { pathOf } from '../support/kube.ts';
import { useServers } from '../support/scene.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';

const servers = useServers();
beforeAll(async () => (await startAllControllers(servers.plane)).stop);

const CHART = resolve('test/e2e/shop-chart');
const KINDS = 'cm,secret,sa,svc,ep,endpointslices,pvc,deploy,sts,job,cj';

/** An object without what is new in any object that has been created again. */
function essenceOf({ metadata, status, ...object }) {
  const {
    'sexton.dev/creation': _,
    'kubernetes.io/service-account.uid': _uid,
    ...annotations
  } = metadata.annotations ?? {};
  const managers = metadata.managedFields
    ?.filter(({ operation }) => operation === 'Apply')
    .map(({ manager }) => manager);
  const owners = metadata.ownerReferences?.map(({ name }) => name);
  const essence = {
    ...object,
    annotations,
    labels: metadata.labels,
    managers: managers ?? [],
    owners,
    phase: status?.phase,
  };
  return JSON.parse(
    JSON.stringify(essence, (key, value) =>
      /controller-uid$|bound-by-controller$|\/revision$|^token$/.test(key) ? undefined : value,
    ),
  );
}

test('an application works again after its Namespace is deleted, and after "helm uninstall"', async () => {
  const scene = await newUndoScene(servers);
  const { kube, namespace, helm, kubectl, list, apply, cli, key, positionWith, untilGone } = scene;
  const sexton = await scene.start({
    rules: [],
    watch: `${KINDS},pv,po,rs,clusterroles`,
    'seal-to': scene.recipient,
  });
  const volumes = [await scene.volume('a'), await scene.volume('b')];
  const justNow = new Date(Date.now() - 120_000);
  const values = {
    schedule: `${justNow.getUTCMinutes()} ${justNow.getUTCHours()} * * *`,
    clusterIP: '10.96.0.99',
    nodePort: 30_007,
  };
  const chart = ['shop', CHART, '--values', scene.write('values.json', values)];
  await helm(['install', ...chart]);
  await expect.poll(() => kube.find('ServiceAccount', namespace, 'default')).toBeDefined();
  await kubectl([
    'patch',
    'sa/default',
    '-p',
    '{"imagePullSecrets":[{"name":"registry"}],"metadata":{"annotations":{"role":"shop"}}}',
  ]);

  const migrations = async () =>
    (await list('/api/v1/NS/pods?labelSelector=job-name=migrate')).map(({ metadata }) => metadata.name);
  await expect.poll(migrations).toHaveLength(1);
  await kubectl([
    'patch',
    `pod/${await migrations()}`,
    '--subresource=status',
    '--type=merge',
    '-p',
    '{"status":{"phase":"Succeeded"}}',
  ]);
  await kubectl(['wait', 'job/migrate', '--for=condition=Complete']);
  await expect
    .poll(async () => (await list('/api/v1/NS/persistentvolumeclaims')).map(({ status }) => status.phase))
    .toEqual(['Bound', 'Bound']);

  const current = async () =>
    JSON.parse(await kubectl(['get', KINDS, '-o', 'json', '--show-managed-fields'])).items.filter(
      ({ kind, metadata }) =>
        !(
          kind.startsWith('Endpoint') &&
          (metadata.ownerReferences || metadata.name === 'web' || metadata.name === 'db')
        ),
    );
  const essences = (objects) =>
    Object.fromEntries(objects.map((each) => [`${each.kind}/${each.metadata.name}`, essenceOf(each)]));
  const before = await current();
  const at = await positionWith(...before);
  const home = await kube.find('Namespace', undefined, namespace);
  await kube.remove(home);
  await untilGone(home, ...before);

  // With another key nothing is created, and with none the plan says what is missing.
  const wrong = await apply(
    '-n',
    namespace,
    '--at',
    at,
    '--identity',
    scene.write('other', (await newKey()).identity),
  );
  expect([wrong.code, wrong.stderr]).toEqual([2, expect.stringContaining(`sealed to ${scene.recipient}`)]);
  expect(scene.proxy.seen(/^(POST|PATCH)/)).toEqual([]);
  expect((await cli('restore', '-n', namespace, '--at', at)).stderr).toMatch(
    /Cannot come back:\n(.*\n)*.*Secret \S+credentials .*--identity/,
  );
  const printed = await cli(
    'restore',
    'secret/credentials',
    '-n',
    namespace,
    '--identity',
    key,
    '--server',
    sexton.url,
  );
  expect(atob(parseAllDocuments(printed.stdout)[0].toJS().data.password)).toBe('canary-in-a-secret');

  const restored = await apply('-n', namespace, '--at', at, '--identity', key);
  expect(restored.code, restored.stdout).toBe(0);
  const after = await current();
  expect(essences(after)).toEqual(essences(before));
  expect([
    await migrations(),
    (await list('/apis/batch/v1/NS/jobs')).map(({ status }) => status.succeeded),
  ]).toEqual([[], [1]]);
  const tokenIn = (objects) => atob(objects.find(({ metadata }) => metadata.name === 'web-token').data.token);
  const review = await kube.send('POST', '/apis/authentication.k8s.io/v1/tokenreviews', {
    spec: { token: tokenIn(after) },
  });
  expect(review.status.user.username).toBe(`system:serviceaccount:${namespace}:web`);
  for (const volume of volumes) expect((await kube.send('GET', pathOf(volume))).status.phase).toBe('Bound');

  const writes = scene.proxy.seen(/^(POST|PATCH)/).length;
  const again = await apply('-n', namespace, '--at', at, '--identity', key);
  expect([again.code, new Set(Object.values(again.outcomes))]).toEqual([
    0,
    new Set(['restored', 'left-out']),
  ]);
  expect(scene.proxy.seen(/^(POST|PATCH)/)).toHaveLength(writes);
  await helm(['upgrade', ...chart, '--set', 'image=shop:2']);

  const upgraded = await current();
  const role = await kube.find('ClusterRole', undefined, namespace);
  const beforeUninstall = await positionWith(...upgraded, role);
  await helm(['uninstall', 'shop', '--wait']);
  await untilGone(
    role,
    ...upgraded.filter(({ metadata }) => !/^(default|kube-root-ca.crt)$/.test(metadata.name)),
  );
  const undone = await cli(
    'restore',
    '-n',
    namespace,
    '--at',
    beforeUninstall,
    '--identity',
    key,
    '--apply',
    '--kubeconfig',
    scene.kubeconfig,
  );
  expect([undone.code, undone.stdout], undone.stdout).toEqual([
    0,
    expect.stringMatching(/^As of .*\n\nTo create, in this order:/),
  ]);
  expect(essences(await current())).toEqual(essences(upgraded));
  expect(await kube.find('ClusterRole', undefined, namespace)).toMatchObject({ rules: role.rules });
  expect(JSON.parse(await helm(['list', '-o', 'json']))).toMatchObject([
    { name: 'shop', revision: '2', status: 'deployed' },
  ]);
  await helm(['upgrade', ...chart, '--set', 'image=shop:3']);
  expect(await migrations()).toEqual([]);

  const stored = await scene.sql("select data::text || coalesce(body_of(records), '') as text from records");
  const everything = [
    ...stored.map(({ text }) => text),
    sexton.output.stderr,
    restored.stdout,
    undone.stdout,
  ].join();
  for (const secret of ['canary-in-a', btoa('canary-in-a-secret'), btoa(tokenIn(after))])
    expect(everything).not.toContain(secret);
});
