import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { crdFor, linkTo, ownedBy } from '../support/kube.ts';
import { useServers } from '../support/scene.ts';
import { runSexton } from '../support/sexton.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';
import { jobSpec, podSpec, podsOf, reportPod, workload } from '../support/workloads.ts';

const servers = useServers();
let controllers: { stop(): Promise<void> };
beforeAll(async () => {
  controllers = await startAllControllers(servers.plane);
});
afterAll(() => controllers?.stop());

const mounting = (name) => podSpec('shop:1', { volumes: [{ name: 'v', configMap: { name } }] });
const told = ({ items }) =>
  items.map(({ kind, name, finding, confidence }) => `${kind}/${name} ${finding} ${confidence}`).sort();

test('with only a kubeconfig it finds each sort of leftover, writes nothing, and claims nothing that it could not check', async () => {
  const scene = await newUndoScene(servers);
  const { kube, kubectl, namespace, owners, home, kubeconfig, proxy, write } = scene;
  const scan = (...flags) => runSexton(home, ['scan', '--kubeconfig', kubeconfig, ...flags]);
  expect(told((await scan('-o', 'json')).json)).toEqual(
    [`Namespace/${namespace} unused medium`, `Namespace/${owners} unused medium`].sort(),
  );

  const map = (name, metadata = {}) => kube.create('ConfigMap', { namespace, name, ...metadata });
  const trigger = await scene.trigger();
  await kube.define(crdFor('scan.example.com'));
  await kube.define(crdFor('idle.example.com'));
  await kube.apply({
    apiVersion: 'scan.example.com/v1',
    kind: 'Widget',
    metadata: { namespace, name: 'w' },
    spec: { from: 'named' },
  });
  const web = await kube.apply(
    workload('Deployment', namespace, 'web', { replicas: 0 }, mounting('mounted')),
  );
  for (const name of ['mounted', 'named', 'idle']) await map(name);
  await map('kept', { annotations: { 'sexton.dev/keep': 'true' } });
  await map('owned', ownedBy(web));
  await map('dashboard', { labels: { grafana_dashboard: '1' } });
  await map('routes', { annotations: linkTo(trigger) });
  await map('released', {
    annotations: { 'meta.helm.sh/release-name': 'old', 'meta.helm.sh/release-namespace': namespace },
  });
  const policy = {
    'generate.kyverno.io/policy-name': 'defaults',
    'generate.kyverno.io/rule-name': 'r',
    'generate.kyverno.io/trigger-kind': 'Namespace',
    'generate.kyverno.io/trigger-name': namespace,
  };
  await map('generated', { labels: policy });
  await kube.remove(trigger);
  const claim = {
    storageClassName: '',
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '5Gi' } },
  };
  await kube.create('PersistentVolumeClaim', { namespace, name: 'data' }, { spec: claim });
  for (const app of ['web', 'gone'])
    await kube.create(
      'Service',
      { namespace, name: app },
      { spec: { selector: { app }, ports: [{ port: 80 }] } },
    );
  await kubectl(['create', 'ingress', 'old', '--rule', 'old.example.com/=missing:80']);
  await kubectl([
    'create',
    'rolebinding',
    'old',
    '--clusterrole=view',
    `--serviceaccount=${namespace}:missing`,
  ]);
  await kube.apply({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { namespace, name: 'once' },
    spec: jobSpec(),
  });
  await reportPod(kube, (await podsOf(scene, 'job-name=once', 1))[0], 'Succeeded');
  await expect.poll(() => kubectl(['get', 'jobs'])).toContain('Complete');

  const files = readdirSync(home, { recursive: true });
  const { code, json } = await scan('-n', namespace, '--min-confidence', 'low', '-o', 'json');
  expect([code, json.unchecked, told(json)]).toEqual([
    0,
    [],
    [
      'ConfigMap/dashboard unused low',
      'ConfigMap/generated orphan high',
      'ConfigMap/idle unused medium',
      'ConfigMap/released orphan high',
      'ConfigMap/routes orphan high',
      'Ingress/old dangling high',
      'Job/once finished medium',
      'PersistentVolumeClaim/data unused medium',
      'RoleBinding/old dangling high',
      'Service/gone dangling medium',
    ],
  ]);
  const { stdout } = await scan();
  expect(stdout).toContain(`Namespace ${namespace}: 9 leftovers, with 5 GiB of storage`);
  expect(stdout).toMatch(/CustomResourceDefinition +widgets.idle.example.com +unused +medium/);
  expect([proxy.seen(/^(?!GET)/), readdirSync(home, { recursive: true })]).toEqual([[], files]);

  const suggested = (await scan('--suggest')).stdout;
  expect(suggested).not.toContain('Enforce');
  expect(await runSexton(home, ['validate', write('suggested.yaml', suggested)])).toMatchObject({ code: 0 });

  proxy.on(/scan.example.com\/v1\/widgets/, ({ respond }) => respond(403, statusBody(403, 'Forbidden')));
  const blind = (await scan('-n', namespace, '-o', 'json')).json;
  expect(blind.unchecked).toMatchObject([{ group: 'scan.example.com', kind: 'Widget' }]);
  expect(blind.items.map(({ finding }) => finding)).not.toContain('unused');
});

test('rules delete what has lost its last referrer or its last selected trigger, and a scan of the log says since when', async () => {
  const scene = await newUndoScene(servers);
  const { kube, namespace, until, cli, rule, write, ask } = scene;
  const map = (name, labels = {}) => kube.create('ConfigMap', { namespace, name, labels });
  const [mounted, never, selected] = [
    await map('mounted', { tidy: 'yes' }),
    await map('never', { tidy: 'yes' }),
    await map('selected', { app: 'web' }),
  ];
  const unruled = await map('unruled');
  const web = await kube.apply(
    workload('Deployment', namespace, 'web', { replicas: 0 }, mounting('mounted')),
  );
  const pod = await kube.create('Pod', { namespace, name: 'debug' }, { spec: mounting('unruled') });
  const rehearsed = await kube.create('Pod', { namespace, name: 'user' }, { spec: mounting('selected') });
  const within = (selector) => ({
    kinds: ['*'],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
    selector,
  });
  const byLabel = {
    from: 'Selector',
    kind: 'deploy',
    matchLabels: { app: ['$', '{object.metadata.labels.app}'].join('') },
  };
  const rules = [
    rule(
      {
        match: { ...within({ matchLabels: { tidy: 'yes' } }), kinds: ['cm'] },
        when: { unused: { for: '2s' } },
      },
      'unused',
    ),
    rule(
      {
        mode: 'DryRun',
        match: { ...within({ matchLabels: { app: 'web' } }), condition: "object.kind == 'ConfigMap'" },
        when: { triggerGone: byLabel },
      },
      'selected',
    ),
  ];
  await scene.start({ rules, watch: 'cm' });
  await until(mounted, { reason: 'in-use', referrers: [{ kind: 'Deployment' }, { kind: 'ReplicaSet' }] });
  await until(selected, { reason: 'trigger-alive' });
  expect((await cli('tree', 'cm/mounted', '-n', namespace)).stdout).toMatch(
    /Used by:\n +Deployment.apps \S+\/web/,
  );

  await Promise.all([web, pod].map(kube.remove));
  const { evidence } = await until(mounted, { state: 'deleted', reason: 'unused' });
  expect(evidence.map(({ role }) => role)).toEqual(expect.arrayContaining(['referrer', 'list', 'attempt']));
  await until(selected, {
    state: 'dry-run',
    summary: expect.stringContaining(`Pod ${namespace}/${rehearsed.metadata.name} still refers to it.`),
  });
  await until(never, { state: 'held', reason: 'never-used' });
  const { items } = await ask('scan', { namespace, kind: 'cm' });
  expect(items).toMatchObject([
    { name: 'never', confidence: 'medium', unusedSince: null },
    { uid: unruled.metadata.uid, confidence: 'high', unusedSince: expect.any(String) },
  ]);

  const backtest = await cli('backtest', write('both.json', { kind: 'List', items: rules }), '-o', 'json');
  expect(backtest.json).toMatchObject({
    items: [
      { name: 'selected', referrerCount: 1 },
      { name: 'mounted', referrerCount: 0 },
    ],
    held: [{ name: 'never' }],
  });
  await cli('approve', '--rule', 'unused', '--yes');
  await until(never, { state: 'deleted' });
});
