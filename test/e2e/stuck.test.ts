import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { crdFor, ownedBy, pathOf } from '../support/kube.ts';
import { useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';
import { createNode, podSpec, workload } from '../support/workloads.ts';

const servers = useServers();
let controllers: { stop(): Promise<void> };
beforeAll(async () => {
  controllers = await startAllControllers(servers.plane, '*,-nodelifecycle');
});
afterAll(() => controllers?.stop());

const WORKLOADS_AND_RBAC = 'deploy,roles,rolebindings,clusterroles,clusterrolebindings';

async function newStuckScene() {
  const scene = await newUndoScene(servers);
  const { kube, namespace, owners, ask } = scene;
  const group = `${namespace}.example.com`;
  return {
    ...scene,
    group,
    untilStuck: (object, blockers) =>
      expect
        .poll(async () =>
          (await ask('stuck', { for: '0s' })).items.find(({ uid }) => uid === object.metadata.uid),
        )
        .toMatchObject({ blockers }),
    /** An operator in one namespace, and in the other a Widget with its finalizer. */
    async installOperator() {
      await kube.define(crdFor(group));
      await kube.account(owners, 'operator', [
        { apiGroups: [group], resources: ['widgets'], verbs: ['update'] },
      ]);
      await kube.apply(workload('Deployment', owners, 'bystander', { replicas: 0 }));
      const pod = podSpec('operator:1', { serviceAccountName: 'operator' });
      const operator = await kube.apply(
        workload('Deployment', owners, 'widget-operator', { replicas: 0 }, pod),
      );
      const widget = await kube.apply({
        apiVersion: `${group}/v1`,
        kind: 'Widget',
        metadata: { namespace, name: 'first' },
        spec: { size: 1 },
      });
      await kube.send('PATCH', `${pathOf(widget)}?fieldManager=manager`, {
        metadata: { finalizers: [`${group}/cleanup`] },
      });
      return { operator, widget };
    },
  };
}

test('a Namespace is followed to a finalizer whose controller is gone, and the printed way out works', async () => {
  const scene = await newStuckScene();
  const { kube, namespace, group, ask, cli, untilStuck } = scene;
  const { operator, widget } = await scene.installOperator();
  await scene.start({ rules: [], watch: `widgets.${group},${WORKLOADS_AND_RBAC}` });
  const home = await kube.remove(await kube.find('Namespace', undefined, namespace));
  const leaf = {
    kind: 'Widget',
    name: 'first',
    reason: 'finalizer',
    finalizers: [`${group}/cleanup`],
    managers: ['manager'],
  };
  await untilStuck(home, [{ ...leaf, controller: { name: 'widget-operator', state: 'down' } }]);
  await kube.remove(operator);
  const gone = [
    { ...leaf, controller: { uid: operator.metadata.uid, state: 'gone', goneAt: expect.any(String) } },
  ];
  await untilStuck(home, gone);
  await untilStuck(widget, gone);
  expect(await scene.why(home)).toMatchObject({ state: 'terminating', blockers: gone });
  expect((await ask('stuck', { for: '1h' })).items).toEqual([]);
  expect((await ask('stuck', { for: '0s', namespace })).items.map(({ kind }) => kind)).toEqual([
    'Namespace',
    'Widget',
  ]);

  const { stdout } = await cli('stuck', '--for', '0s', '-n', namespace);
  expect(stdout).toContain(`It waits for Widget.${group} ${namespace}/first:`);
  expect(stdout.match(/has been terminating/g)).toHaveLength(1);
  const [, target, patch] = /kubectl patch (\S+) -n \S+ --type=json -p '(.*)'/.exec(stdout);
  await scene.kubectl(['patch', target, '--type=json', '-p', patch]);
  await scene.untilGone(widget);
});

test("the way out for one manager's finalizer leaves that of another in place", async () => {
  const { kube, namespace, start, untilStuck } = await newStuckScene();
  const map = await kube.create('ConfigMap', { namespace, name: 'shared' }, { data: { a: 'b' } });
  const finalizers = ['example.com/backup', 'example.com/dns'];
  await kube.send('PATCH', `${pathOf(map)}?fieldManager=backup`, {
    metadata: { finalizers: [finalizers[0]] },
  });
  await kube.send('PATCH', `${pathOf(map)}?fieldManager=dns`, { metadata: { finalizers } });
  await kube.remove(map);
  await start({ rules: [], watch: 'cm' });
  const blocker = (manager, other) => ({
    finalizers: [`example.com/${manager}`],
    managers: [manager],
    remedies: [
      {},
      { command: expect.arrayContaining([expect.stringContaining(`"value":["example.com/${other}"]}]`)]) },
    ],
  });
  await untilStuck(map, [blocker('backup', 'dns'), blocker('dns', 'backup')]);
});

test('a foreground deletion, a claim in use and a dead webhook are each followed to their end', async () => {
  const scene = await newStuckScene();
  const { kube, namespace, untilStuck } = scene;
  await scene.start({ rules: [], watch: 'po,no,pvc,cm,sa,svc,validatingwebhookconfigurations' });

  const node = await createNode(kube, namespace, { ready: 'Unknown' });
  const claim = await kube.create(
    'PersistentVolumeClaim',
    { namespace, name: 'data' },
    { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
  );
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const spec = podSpec('db:1', { nodeName: node.metadata.name, volumes, terminationGracePeriodSeconds: 1 });
  const pod = await kube.create('Pod', { namespace, name: 'db' }, { spec });
  await scene.until(pod, { state: 'alive' });
  await kube.remove(claim);
  await untilStuck(claim, [{ kind: 'Pod', name: 'db', reason: 'in-use' }]);
  await kube.remove(pod);
  await untilStuck(claim, [{ kind: 'Pod', name: 'db', reason: 'node-down' }]);

  const owner = await kube.create('ServiceAccount', { namespace, name: 'owner' });
  const dependent = (name, of, finalizers = [], blockOwnerDeletion = true) => {
    const ownerReferences = [{ ...ownedBy(of).ownerReferences[0], blockOwnerDeletion }];
    return kube.create('ConfigMap', {
      namespace,
      name,
      finalizers,
      labels: { guarded: namespace },
      ownerReferences,
    });
  };
  const leaf = await dependent('leaf', await dependent('middle', owner), ['example.com/hold']);
  await dependent('aside', owner, ['example.com/hold'], false);
  await scene.until(leaf, { state: 'alive' });
  await scene.kubectl(['delete', 'sa/owner', '--cascade=foreground', '--wait=false']);
  const held = { name: 'leaf', reason: 'finalizer', finalizers: ['example.com/hold'], controller: null };
  await untilStuck(owner, [{ ...held, via: [{ name: 'middle' }] }]);

  const webhook = (name, guarded) => ({
    name,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    objectSelector: { matchLabels: { guarded } },
    clientConfig: { service: { namespace, name: 'missing' } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['configmaps'] }],
  });
  const webhooks = [webhook('other.example.com', 'other'), webhook('guard.example.com', namespace)];
  const configuration = await kube.create(
    'ValidatingWebhookConfiguration',
    { name: namespace },
    { webhooks },
  );
  onTestFinished(() => kube.remove(configuration));
  const detail = expect.stringMatching(/guard.example.com must approve .* Service \S+\/missing is gone/);
  await untilStuck(leaf, [{ name: namespace, reason: 'dead-webhook', detail }, held]);
});

test('a teardown that times out opens with the same answer, though nothing is recording', async () => {
  const scene = await newStuckScene();
  const { widget } = await scene.installOperator();
  const flags = ['--kubeconfig', scene.kubeconfig, '--yes', '--timeout', '2s', '-o', 'json'];
  const { code, json, stderr } = await scene.cli(
    'teardown',
    '-f',
    scene.write('widget.json', widget),
    ...flags,
  );
  expect({ code, ...json }).toMatchObject({
    code: 1,
    result: 'timed-out',
    stuck: [
      {
        blockers: [
          { kind: 'Widget', managers: ['manager'], controller: { name: 'widget-operator', state: 'down' } },
        ],
      },
    ],
  });
  expect(stderr).toMatch(/has been terminating since[\s\S]*which manager added[\s\S]*Timed out/);
});

test.runIf(IS_FULL)('a Namespace waits for an APIService that is not available', async () => {
  const scene = await newStuckScene();
  const { kube, namespace, owners, group } = scene;
  const spec = {
    group,
    version: 'v1',
    groupPriorityMinimum: 100,
    versionPriority: 1,
    insecureSkipTLSVerify: true,
  };
  await scene.start({ rules: [], watch: 'apiservices' });
  const api = await kube.create(
    'APIService',
    { name: `v1.${group}` },
    { spec: { ...spec, service: { namespace: owners, name: 'missing' } } },
  );
  onTestFinished(() => kube.remove(api));
  const home = await kube.remove(await kube.find('Namespace', undefined, namespace));
  await scene.untilStuck(home, [{ kind: 'APIService', name: `v1.${group}`, reason: 'api-unavailable' }]);
});
