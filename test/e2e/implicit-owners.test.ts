import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { ownedBy } from '../support/kube.ts';
import { DELETED, newScene, useServers } from '../support/scene.ts';
import { startControllers } from '../support/servers.ts';
import { IS_FULL } from '../support/size.ts';
import { newTeardownScene } from '../support/teardown-scene.ts';

const servers = useServers();
beforeAll(async () => {
  const { stop } = await startControllers(servers.plane, [
    '--controllers=persistentvolume-binder,pvc-protection,pv-protection,serviceaccount-token,podgc',
    `--service-account-private-key-file=${join(servers.plane.dir, 'service-accounts.key')}`,
  ]);
  return stop;
});

const KEEP = 'sexton.dev/keep';
const KEPT = { annotations: { [KEEP]: 'true' } };
const held = (reason, words) => ({ state: 'held', reason, detail: expect.stringContaining(words) });
const dueIn = (scene, kinds, more = {}) =>
  scene.rule({
    match: { kinds, selector: { matchLabels: { due: scene.namespace } } },
    when: { expired: { after: '0s' } },
    ...more,
  });

/** A claim that the controller manager has bound. It reclaims a host's folder only if that is in /tmp. */
async function bind({ kube, namespace: due }, name, policy, metadata = {}, namespace = due) {
  const path = mkdtempSync('/tmp/sexton-volume-');
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  const [common, size] = [{ accessModes: ['ReadWriteOnce'], storageClassName: '' }, { storage: '1Mi' }];
  const volume = await kube.create(
    'PersistentVolume',
    { name: `${due}-${name}`, ...metadata },
    {
      spec: {
        ...common,
        capacity: size,
        hostPath: { path },
        persistentVolumeReclaimPolicy: policy,
        claimRef: { namespace, name },
      },
    },
  );
  const claim = await kube.create(
    'PersistentVolumeClaim',
    { namespace, name, labels: namespace === due ? { due } : {} },
    { spec: { ...common, resources: { requests: size }, volumeName: volume.metadata.name } },
  );
  await expect
    .poll(async () => (await kube.find('PersistentVolumeClaim', namespace, name)).status.phase)
    .toBe('Bound');
  return { volume, claim, hasData: () => existsSync(path) };
}

test('a claim or its Namespace is held while it would take a kept volume', async () => {
  const scene = await newScene(servers);
  const { kube, start, until, namespace } = scene;
  const doomed = await kube.create('Namespace', { name: `${namespace}-doomed`, labels: { due: namespace } });
  const [kept, retained, plain, resident] = await Promise.all([
    bind(scene, 'kept', 'Delete', KEPT),
    bind(scene, 'retained', 'Retain', KEPT),
    bind(scene, 'plain', 'Delete'),
    bind(scene, 'resident', 'Delete', KEPT, doomed.metadata.name),
  ]);
  await start({ rules: [dueIn(scene, ['pvc', 'ns'])], watch: 'pv' });

  await until(kept.claim, held('takes-protected', `PersistentVolume ${namespace}-kept`));
  await until(doomed, held('takes-protected', `PersistentVolume ${namespace}-resident`));
  await until(retained.claim, { ...DELETED, blastRadius: { count: 0 } });
  await until(plain.claim, { ...DELETED, blastRadius: { kinds: { PersistentVolume: 1 } } });
  await expect.poll(() => kube.exists(plain.volume)).toBe(false);
  await until(plain.volume, {
    state: 'observed',
    causes: [{ uid: plain.claim.metadata.uid, rule: 'orphans' }],
  });
  expect([kept, retained, plain, resident].map((each) => each.hasData())).toEqual([true, true, false, true]);

  await kube.patch(kept.volume, { spec: { persistentVolumeReclaimPolicy: 'Retain' } });
  await until(kept.claim, DELETED);
  expect(await kube.exists(kept.volume)).toBe(true);
});

test.runIf(IS_FULL)(
  'under --namespaces the volumes are listed, and a claim is held while they cannot be',
  async () => {
    const scene = await newScene(servers);
    const { kube, start, until, proxy, deletes, namespace } = scene;
    const [kept, plain] = await Promise.all([
      bind(scene, 'kept', 'Delete', KEPT),
      bind(scene, 'plain', 'Delete'),
    ]);
    const fault = proxy.on(/persistentvolumes\?/, ({ respond }) =>
      respond(403, statusBody(403, 'Forbidden')),
    );
    await start({ rules: [dueIn(scene, ['pvc'])], namespaces: namespace, 'skip-lists': null });
    await until(plain.claim, held('blast-radius-unknown', 'Listing PersistentVolume fails'));
    expect(deletes()).toEqual([]);

    fault.lift();
    await until(kept.claim, held('takes-protected', `PersistentVolume ${namespace}-kept`));
    await until(plain.claim, DELETED);
    expect(await kube.exists(kept.claim)).toBe(true);
  },
);

test.runIf(IS_FULL)(
  'a teardown keeps a claim whose volume is kept, and stops at one whose volume it cannot see',
  async () => {
    const scene = await newTeardownScene(servers);
    const { kube, teardown, proxy, expectReplay } = scene;
    const bound = await Promise.all([
      bind(scene, 'kept', 'Delete', KEPT),
      bind(scene, 'retained', 'Retain', KEPT),
      bind(scene, 'plain', 'Delete'),
    ]);
    const claims = bound.map(({ claim }) => claim);
    const fault = proxy.on(/persistentvolumes\?/, ({ respond }) =>
      respond(403, statusBody(403, 'Forbidden')),
    );
    const refused = await teardown(claims.slice(0, 1));
    expect(refused.items).toMatchObject([{ reason: 'blast-radius-unknown' }]);
    fault.lift();

    const { outcomes, dependents } = await teardown(claims);
    expect(outcomes).toEqual({
      'PersistentVolumeClaim/kept': 'kept takes-protected',
      'PersistentVolumeClaim/retained': 'deleted',
      'PersistentVolumeClaim/plain': 'deleted',
    });
    expect(dependents).toMatchObject([{ uid: bound[2].volume.metadata.uid }]);
    await expect.poll(() => kube.exists(bound[2].volume)).toBe(false);
    expect(bound.map((each) => each.hasData())).toEqual([true, true, false]);
    await expectReplay();
  },
);

/** The owner is held for as long as the dependent is kept, and Kubernetes really does take the one with the other. */
async function expectImplicitOwner({ kube, until }, owner, dependent) {
  await until(owner, held('takes-protected', `${dependent.kind} ${dependent.metadata.namespace}/`));
  await kube.annotate(dependent, { [KEEP]: null });
  await until(owner, { ...DELETED, blastRadius: { count: 1, kinds: { [dependent.kind]: 1 } } });
  await expect.poll(() => kube.exists(dependent), { timeout: 200_000 }).toBe(false);
}

test("a Service takes its Endpoints, a ServiceAccount its token, and Kyverno's Orphan nothing", async () => {
  const scene = await newScene(servers);
  const { kube, start, until, namespace } = scene;
  const [named, due] = [{ namespace, name: 'web' }, { due: namespace }];
  const service = await kube.create(
    'Service',
    { ...named, labels: due },
    { spec: { ports: [{ port: 80 }] } },
  );
  const endpoints = await kube.create('Endpoints', { ...named, ...KEPT });
  const account = await kube.create('ServiceAccount', { ...named, labels: due });
  const annotations = { [KEEP]: 'true', 'kubernetes.io/service-account.name': 'web' };
  const type = 'kubernetes.io/service-account-token';
  const token = await kube.create('Secret', { ...named, annotations }, { type });
  const owner = await kube.create('ConfigMap', {
    ...named,
    labels: { ...due, 'cleanup.kyverno.io/ttl': '1s' },
    annotations: { 'cleanup.kyverno.io/propagation-policy': 'Orphan' },
  });
  await kube.create('ConfigMap', { namespace, name: 'orphan', ...ownedBy(owner) });
  await start({ rules: [dueIn(scene, ['svc', 'sa', 'cm'])], watch: 'ep,secret' });

  await expectImplicitOwner(scene, service, endpoints);
  await expectImplicitOwner(scene, account, token);
  await until(owner, DELETED);
  expect((await kube.find('ConfigMap', namespace, 'orphan')).metadata.ownerReferences).toBeUndefined();
});

// The Pod garbage collector waits for a minute.
test.runIf(IS_FULL)('a Node takes its Pods', async () => {
  const scene = await newScene(servers);
  const { kube, start, namespace } = scene;
  const node = await kube.create('Node', { name: namespace, labels: { due: namespace } });
  const spec = { nodeName: namespace, containers: [{ name: 'main', image: 'none' }] };
  const pod = await kube.create('Pod', { namespace, name: 'web', ...KEPT }, { spec });
  await start({ rules: [dueIn(scene, ['node'])], unprotect: 'node', 'skip-lists': null });
  await expectImplicitOwner(scene, node, pod);
});
