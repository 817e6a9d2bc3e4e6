import { randomUUID } from 'node:crypto';
import { loadKubeContext } from '@sexton/kube';
import { BUILT_IN_KINDS, FINALIZER, finalizerPatch, isWatchable } from '@sexton/model';
import { afterAll, expect, test } from 'vitest';
import { connectCluster } from '../../packages/kube/src/connect.ts';
import { CONFIG_MAPS } from '../simulation/kinds.ts';
import { importMutated } from '../support/bundle.ts';
import { clusterContract } from '../support/cluster-contract.ts';
import { kubeOf } from '../support/kube.ts';
import { newPlane } from '../support/servers.ts';

const plane = await newPlane();
afterAll(() => plane.stop());
const kube = kubeOf(plane);
const context = loadKubeContext({ kubeconfig: plane.kubeconfig, env: {}, homeDir: plane.dir });
const connection = connectCluster(context, 'test');
const cluster = { ...connection.cluster, ...connection.writer };

clusterContract(async () => {
  const namespace = randomUUID();
  await kube.create('Namespace', { name: namespace });
  const user = {
    create: (name, metadata) => kube.create('ConfigMap', { namespace, name, ...metadata }),
    update: (object, metadata) => kube.patch(object, { metadata }),
    restartServer: () => plane.apiServer.stop().then(plane.apiServer.start),
  };
  return { cluster, user, namespace };
});

test('the kinds that are known offline are spelled as the server spells them', async () => {
  const served = (await cluster.discover(new AbortController().signal)).kinds.filter(isWatchable);
  const pairs = served.map(({ kind, plural, shortNames, namespaced }) => [
    BUILT_IN_KINDS.find((each) => each.kind === kind),
    { kind, plural, shortNames, namespaced },
  ]);
  const known = pairs.filter(([offline]) => offline);
  expect(known.length).toBeGreaterThan(40);
  for (const [offline, online] of known) expect(offline).toEqual(online);
});

test("it is the adapter's preconditions that save an object which has changed", async () => {
  const mutation = {
    file: 'packages/kube/src/http-writer.ts',
    from: 'preconditions: { uid, resourceVersion },',
    to: '',
  };
  const careless = (
    await importMutated('packages/kube/src/connect.ts', 'careless', [mutation])
  ).connectCluster(context, 'test').writer;
  const object = await kube.create('ConfigMap', { namespace: 'default', name: 'changed' });
  await kube.annotate(object, { changed: 'yes' });
  const removeStale = (client) => client.delete(CONFIG_MAPS, object.metadata, 'Background', 60_000);
  expect([await removeStale(cluster), await removeStale(careless)]).toEqual([
    { type: 'conflict' },
    { type: 'deleted' },
  ]);
});

test("it is the adapter's preconditions that keep a finalizer off an object which has changed", async () => {
  const mutation = {
    file: 'packages/kube/src/http-writer.ts',
    from: '[...preconditions, ...operations]',
    to: '[...operations]',
  };
  const careless = (
    await importMutated('packages/kube/src/connect.ts', 'careless-patch', [mutation])
  ).connectCluster(context, 'test').writer;
  const object = await kube.create('ConfigMap', { namespace: 'default', name: 'finalized' });
  await kube.patch(object, { metadata: { finalizers: ['example.com/theirs'] } });
  const finalizeStale = (client) =>
    client.patch(CONFIG_MAPS, object.metadata, finalizerPatch([], true), 60_000);
  expect([await finalizeStale(cluster), await finalizeStale(careless)]).toMatchObject([
    { type: 'conflict' },
    { object: { metadata: { finalizers: [FINALIZER] } } },
  ]);
});
