import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { newKey } from '../support/age-key.ts';
import { statusBody } from '../support/fault-proxy.ts';
import { crdFor, ownedBy, pathOf } from '../support/kube.ts';
import { useServers } from '../support/scene.ts';
import { spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';

const servers = useServers();
beforeAll(async () => (await startAllControllers(servers.plane)).stop);

const deployment = (namespace, image, more = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace, name: 'web' },
  spec: {
    selector: { matchLabels: { app: 'web' } },
    template: {
      metadata: { labels: { app: 'web' } },
      spec: { containers: [{ name: 'web', image, ...more }] },
    },
  },
});
const codesOf = ({ items }, name) =>
  items.find((item) => item.name === name).warnings.map(({ code }) => code);

test("a claim never gets a volume that is another's or is being erased, and says when its data is lost", async () => {
  const scene = await newUndoScene(servers);
  const { kube, namespace, apply, positionWith, untilGone } = scene;
  await scene.start({ rules: [], watch: 'pvc,pv' });
  const fresh = (object) => kube.send('GET', pathOf(object));
  const boundClaim = async (name, volume) => {
    const spec = {
      storageClassName: namespace,
      volumeName: volume.metadata.name,
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    };
    const claim = await kube.create('PersistentVolumeClaim', { namespace, name }, { spec });
    await expect.poll(async () => (await fresh(claim)).status.phase).toBe('Bound');
    return fresh(claim);
  };
  const volumes = {
    gone: await scene.volume('gone'),
    taken: await scene.volume('taken'),
    erased: await scene.volume('erased', 'Delete'),
  };
  const claims = await Promise.all(Object.entries(volumes).map(([name, volume]) => boundClaim(name, volume)));
  const at = await positionWith(...claims);
  for (const claim of claims) await kube.remove(claim);
  await untilGone(...claims);
  await kube.remove(volumes.gone);
  await kube.patch(volumes.taken, { spec: { claimRef: null } });
  const stranger = await boundClaim('stranger', volumes.taken);
  await untilGone(volumes.gone);

  const first = await apply('-n', namespace, '--at', at, '--timeout', '1s');
  expect([first.code, first.outcomes, codesOf(first, 'gone'), codesOf(first, 'taken')]).toEqual([
    1,
    {
      'PersistentVolumeClaim/erased': 'failed',
      'PersistentVolumeClaim/gone': 'unusable',
      'PersistentVolumeClaim/taken': 'unusable',
    },
    ['data-lost'],
    ['data-lost'],
  ]);
  expect((await fresh(volumes.taken)).spec.claimRef.uid).toBe(stranger.metadata.uid);
  expect(scene.proxy.seen(/^PATCH .*persistentvolumes/)).toEqual([]);

  // These stand in for a provisioner, and for someone who saves the data in time.
  for (const name of ['new-1', 'new-2']) await scene.volume(name);
  await kube.patch(volumes.erased, { spec: { persistentVolumeReclaimPolicy: 'Retain' } });
  expect((await apply('-n', namespace, '--at', at)).code).toBe(0);
  const names = await Promise.all(
    claims.map(async (claim) => (await fresh(claim)).spec.volumeName.replace(/^\w+-|-\d$/g, '')),
  );
  expect(names).toEqual(['new', 'new', 'erased']);
});

test.runIf(IS_FULL)('an object comes back as it was at a time, and only when it is gone', async () => {
  const scene = await newUndoScene(servers);
  const { kube, namespace, kubectl, apply, cli, list, positionWith, untilGone } = scene;
  await scene.start({ rules: [], watch: 'deploy,rs,po,svc,ep' });
  const serverSide = async (image) =>
    JSON.parse(
      await kubectl(
        ['apply', '--server-side', '-f', '-', '-o', 'json'],
        JSON.stringify(deployment(namespace, image)),
      ),
    );
  const at = await positionWith(await serverSide('web:1'));
  await expect.poll(() => list('/api/v1/NS/pods')).toHaveLength(1);

  const [pod] = await list('/api/v1/NS/pods');
  await kube.remove({ apiVersion: 'v1', kind: 'Pod', ...pod });
  await untilGone(pod);
  await expect
    .poll(async () => (await cli('restore', pod.metadata.uid)).stderr)
    .toContain('has all the Pods that it wants');
  expect((await apply(pod.metadata.uid)).code).toBe(1);

  const web = await serverSide('web:2');
  await positionWith(web);
  const shown = await cli('restore', 'deploy/web', '-n', namespace, '--at', at);
  expect(parse(shown.stdout).spec.template.spec.containers).toMatchObject([{ image: 'web:1' }]);
  expect(shown.stderr).toMatch(/^-.*image: web:2\n\+.*image: web:1$/m);
  expect((await apply('deploy/web', '-n', namespace, '--at', at)).outcomes).toEqual({
    'Deployment/web': 'exists',
  });
  expect(scene.proxy.seen(/^(POST|PATCH)/)).toEqual([]);

  await kube.remove(web);
  await untilGone(web);
  expect((await apply('deploy/web', '-n', namespace, '--at', at)).outcomes).toEqual({
    'Deployment/web': 'created',
  });
  expect((await kube.send('GET', pathOf(web))).spec.template.spec.containers).toMatchObject([
    { image: 'web:1' },
  ]);
  await serverSide('web:3');

  const service = (name, port) =>
    kube.create('Service', { namespace, name }, { spec: { type: 'NodePort', ports: [port] } });
  const legacy = await service('legacy', { port: 80 });
  const endpoints = await kube.create(
    'Endpoints',
    { namespace, name: 'legacy' },
    { subsets: [{ addresses: [{ ip: '192.0.2.1' }], ports: [{ port: 80 }] }] },
  );
  await kube.remove(legacy);
  await untilGone(legacy, endpoints);
  await service('squatter', legacy.spec.ports[0]);
  const moved = await apply('svc/legacy', '-n', namespace);
  expect([moved.outcomes, codesOf(moved, 'legacy')]).toEqual([
    { 'Service/legacy': 'created', 'Endpoints/legacy': 'created' },
    ['new-address'],
  ]);
});

test.runIf(IS_FULL)('a workload whose Secret cannot come back is not called restored', async () => {
  const scene = await newUndoScene(servers);
  const { kube, namespace, apply, untilGone } = scene;
  await scene.start({ rules: [], watch: 'deploy' });
  const secret = await kube.create('Secret', { namespace, name: 'unwatched' });
  const web = await kube.apply(
    deployment(namespace, 'web:1', { envFrom: [{ secretRef: { name: 'unwatched' } }] }),
  );
  for (const each of [secret, web]) await kube.remove(each);
  await untilGone(web);
  expect(await apply(web.metadata.uid, '--timeout', '0s')).toMatchObject({
    code: 1,
    items: [{ outcome: 'unusable', message: expect.stringContaining(`Secret ${namespace}/unwatched`) }],
  });
});

test.runIf(IS_FULL)(
  'a Secret is sealed once for each version and key, outlives a pruning, and comes back before its controller',
  async () => {
    const scene = await newUndoScene(servers);
    const { kube, namespace, apply, cli, key, recipient, proxy, untilGone } = scene;
    const operator = await kube.create('ConfigMap', { namespace, name: 'operator' });
    const secret = await kube.create(
      'Secret',
      { namespace, name: 'made', ...ownedBy(operator, true) },
      { stringData: { key: 'canary-value' } },
    );
    const types = async () =>
      (
        await scene.sql('select type from records where subject = $1 order by position', [
          secret.metadata.uid,
        ])
      ).map(({ type }) => type);
    const runWith = (flags) => scene.start({ rules: [], watch: 'cm,secret', ...flags });

    await (await runWith({})).stop();
    expect(await types()).toEqual(['observed']);
    await (await runWith({ 'seal-to': `${recipient},${(await newKey()).recipient}` })).stop();
    expect(await types()).toEqual(['observed', 'sealed']);
    // A change of keys brings a relist.
    await runWith({ 'seal-to': recipient });
    expect(await types()).toEqual(['observed', 'sealed']);
    expect((await cli('prune', '--before', '0s', '--yes')).code).toBe(0);

    await kube.remove(operator);
    await untilGone(operator, secret);
    const args = [operator.metadata.uid, '--cascade', '--identity', key];
    const denial = statusBody(400, 'Invalid', `admission webhook denied ${btoa('canary-value')}`);
    proxy.on(/^POST .*secrets/, ({ respond }) => respond(400, denial), 1);
    expect((await apply(...args)).outcomes).toEqual({
      'Secret/made': 'failed',
      'ConfigMap/operator': 'failed',
    });
    expect((await apply(...args)).outcomes).toEqual({
      'Secret/made': 'created',
      'ConfigMap/operator': 'created',
    });
    expect(await kube.send('GET', pathOf(secret))).toMatchObject({
      data: secret.data,
      metadata: ownedBy(await kube.send('GET', pathOf(operator)), true),
    });
    expect(JSON.stringify(await scene.sql('select data, body from records'))).not.toContain(
      btoa('canary-value'),
    );
  },
);

test.runIf(IS_FULL)(
  'a teardown is undone by the command that it prints, in order, with no watcher and across a kill',
  async () => {
    const scene = await newUndoScene(servers);
    const { kube, namespace, cli, proxy, kubeconfig, key, recipient } = scene;
    const group = `${namespace}.example.com`;
    const crd = crdFor(group);
    const webhook = {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: namespace },
      webhooks: [
        {
          name: group,
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig: { service: { namespace, name: 'not-running' } },
          rules: [
            {
              apiGroups: [group],
              apiVersions: ['v1'],
              resources: ['widgets'],
              operations: ['CREATE', 'UPDATE'],
            },
          ],
        },
      ],
    };
    const others = [
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { namespace, name: 'key' },
        data: { key: btoa('value') },
      },
      deployment(namespace, 'web:1'),
      { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { namespace, name: 'w' }, spec: { size: 1 } },
      webhook,
    ];
    await kube.define(crd);
    const bundle = (name, items) => scene.write(name, { apiVersion: 'v1', kind: 'List', items });
    await scene.kubectl(['apply', '--server-side', '-f', bundle('others.json', others)]);
    const removal = await cli(
      'teardown',
      '--yes',
      '-f',
      bundle('all.json', [crd, ...others]),
      '--kubeconfig',
      kubeconfig,
      '--seal-to',
      recipient,
    );
    const [, printed] = /To undo it, run: sexton (.*)/.exec(removal.stdout);
    const undo = printed.replace('URL', scene.store).replace('FILE', key).split(' ');

    const killed = spawnSexton(scene.home, undo, { env: { SEXTON_STORE: scene.store } });
    proxy.on(
      /^POST .*deployments/,
      ({ swallow, drop }) => swallow().then(() => killed.stop('SIGKILL').then(drop)),
      1,
    );
    expect((await killed.exited).code).toBe(null);
    const resumed = await cli(...undo);
    expect([resumed.code, resumed.stdout], resumed.stdout).toEqual([
      0,
      expect.stringContaining('Restored 5 of 5 objects.'),
    ]);
    expect(
      proxy
        .seen(/^POST/)
        .map(({ line }) => /(\w+)\?/.exec(line)[1])
        .filter((each, index, all) => each !== all[index - 1]),
    ).toEqual([
      'customresourcedefinitions',
      'secrets',
      'deployments',
      'widgets',
      'validatingwebhookconfigurations',
    ]);
    expect((await kube.find('Secret', namespace, 'key')).data).toEqual(others[0].data);
    await scene.kubectl(
      ['apply', '--server-side', '-f', '-'],
      JSON.stringify(deployment(namespace, 'web:2')),
    );
    expect((await scene.apply('--teardown', 'last', '--identity', key)).code).toBe(0);
    expect(await cli('replay', '-o', 'json')).toMatchObject({ code: 0, json: { mismatches: [] } });
  },
);
