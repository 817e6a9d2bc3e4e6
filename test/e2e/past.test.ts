import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { crdFor, pathOf } from '../support/kube.ts';
import { execute, programsOf } from '../support/programs.ts';
import { useServers } from '../support/scene.ts';
import { runSexton, spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';
import { jobSpec, podSpec, podsOf, reportPod, workload } from '../support/workloads.ts';

const servers = useServers();
let controllers: { stop(): Promise<void> };
beforeAll(async () => {
  controllers = await startAllControllers(servers.plane);
});
afterAll(() => controllers?.stop());

const KINDS =
  'po,deploy,rs,sts,ds,jobs,cj,svc,ep,endpointslices,ing,netpol,pvc,hpa,pdb,sa,cm,rolebindings,wd';

/** Ages are counted from different instants, and they set the width of their column. */
const withoutAges = (output) => output.replace(/\b(\d+[smhdy])+\b/g, 'AGE').replace(/ +/g, ' ');

async function newPastScene() {
  const scene = await newUndoScene(servers);
  const { kubectl } = await programsOf('kubectl');
  const env = { SEXTON_STORE: scene.store, PATH: `${dirname(kubectl)}:${process.env.PATH}` };
  const at = (time, command, ...flags) =>
    runSexton(scene.home, ['at', time, '-n', scene.namespace, ...flags, '--', 'sh', '-c', command], { env });
  /** Leaves `sexton at` serving, and gives a way to send it requests. */
  const serve = async (time) => {
    const sexton = spawnSexton(scene.home, ['at', time], { env });
    onTestFinished(() => sexton.stop('SIGKILL'));
    await expect.poll(() => sexton.output.stdout).toMatch(/\n$/);
    const kubeconfig = sexton.output.stdout.trim();
    const { clusters, users } = JSON.parse(readFileSync(kubeconfig, 'utf8'));
    const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
    const open = (path, method = 'GET', token = users[0].user.token) =>
      new Promise((resolve, reject) => {
        const headers = { Authorization: `Bearer ${token}` };
        request(server + path, { method, headers, ca: atob(ca) }, resolve)
          .on('error', reject)
          .end();
      });
    const send = async (...args) => {
      const reply = await open(...args);
      return {
        status: reply.statusCode,
        warning: reply.headers.warning,
        body: JSON.parse(await text(reply)),
      };
    };
    return { sexton, kubeconfig, server, open, send };
  };
  return { ...scene, env, at, serve };
}

async function createShop({ kube, namespace, volume }) {
  const columns = [
    { name: 'Size', type: 'integer', jsonPath: '.spec.size' },
    { name: 'Ready', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
    { name: 'Colour', type: 'string', jsonPath: '.spec.colour', priority: 1 },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ];
  await kube.define(
    crdFor('past.example.com', [
      { name: 'v1', served: true, storage: true, additionalPrinterColumns: columns },
    ]),
  );
  const make = (apiVersion, kind, name, rest) =>
    kube.apply({ apiVersion, kind, metadata: { namespace, name, labels: { app: name } }, ...rest });
  const web = { kind: 'Deployment', name: 'web', apiVersion: 'apps/v1' };
  const backend = { service: { name: 'web', port: { number: 80 } } };
  await volume('data');
  await kube.apply(workload('StatefulSet', namespace, 'db'));
  await kube.apply(workload('DaemonSet', namespace, 'agent'));
  await make('batch/v1', 'Job', 'migrate', { spec: jobSpec() });
  await make('batch/v1', 'CronJob', 'report', {
    spec: { schedule: '0 0 30 2 *', jobTemplate: { spec: jobSpec() } },
  });
  await make('v1', 'Service', 'web', {
    spec: { type: 'NodePort', selector: { app: 'web' }, ports: [{ port: 80 }] },
  });
  await kube.send('POST', `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses`, {
    metadata: { name: 'web' },
    spec: {
      rules: [{ host: 'shop.example.com', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
    },
  });
  await make('networking.k8s.io/v1', 'NetworkPolicy', 'web', {
    spec: { podSelector: { matchLabels: { app: 'web' } } },
  });
  await make('policy/v1', 'PodDisruptionBudget', 'web', {
    spec: { minAvailable: 1, selector: { matchLabels: { app: 'web' } } },
  });
  await make('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    spec: { scaleTargetRef: web, maxReplicas: 9 },
  });
  await make('v1', 'PersistentVolumeClaim', 'data', {
    spec: {
      storageClassName: namespace,
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    },
  });
  await kube.account(namespace, 'reader', [], namespace);
  return {
    web: await kube.apply(workload('Deployment', namespace, 'web', { replicas: 2 })),
    settings: await make('v1', 'ConfigMap', 'settings', { data: { colour: 'red' } }),
    widget: await make('past.example.com/v1', 'Widget', 'first', { spec: { size: 3, colour: 'red' } }),
  };
}

test('kubectl answers about each moment as the real API server did then', async () => {
  const scene = await newPastScene();
  const { kube, namespace, env, home, at, kubectl } = scene;
  const { web, settings, widget } = await createShop(scene);
  await scene.start({ rules: [], watch: `${KINDS},pv,ns,crd` });
  const script = [
    `get ${KINDS}`,
    `get ${KINDS} -o wide --show-labels`,
    `get ${KINDS} -o yaml`,
    `get pv/${namespace}-data ns/${namespace} -o wide`,
    "get po,svc,cm -l 'app in (web,settings),!missing'",
    'get po -A --field-selector status.phase=Running -o name',
    'get po --chunk-size 1',
    'get cm settings -o jsonpath={.data}',
    'describe --show-events=false deploy,svc,po,pvc,wd',
    'api-resources -o name',
    'version -o json',
  ]
    .map((line) => `echo; echo "$ ${line}"; kubectl -n ${namespace} ${line} 2>&1 | grep -v ^Warning`)
    .join('\n');
  const askCluster = () =>
    execute('sh', ['-c', script], { env: { ...env, HOME: home, KUBECONFIG: servers.plane.kubeconfig } });
  const everything = async () => JSON.parse(await kubectl(['get', `${KINDS},pv`, '-o', 'json'])).items;
  /** The controllers are at work, so the answers count only if nothing changed while they were given. */
  const record = async () => {
    for (let before = await everything(); ; ) {
      const position = await scene.positionWith(...before);
      const [answers, after] = [await askCluster(), await everything()];
      if (JSON.stringify(before) === JSON.stringify(after)) return { position, answers };
      before = after;
    }
  };

  const pods = await podsOf(scene, 'app=web', 2);
  await expect.poll(() => kubectl(['get', 'pvc'])).toContain('Bound');
  await reportPod(kube, pods[0]);
  const moments = [await record()];
  await kube.patch(web, { spec: { template: { spec: podSpec('shop:2') } } });
  await kube.patch(widget, {
    spec: { size: 4 },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await kube.remove(settings);
  await reportPod(kube, (await podsOf(scene, 'job-name=migrate', 1))[0], 'Succeeded');
  await scene.untilGone(settings);
  await expect.poll(() => kubectl(['get', 'jobs'])).toContain('Complete');
  moments.push(await record());
  await kubectl(['delete', 'deploy,wd,svc', '--all']);
  await scene.untilGone(web, widget, ...pods);

  expect(moments[0].answers).toMatch(/^pod\/web-\S+ +1\/1 +Running/m);
  expect(moments[1].answers).toContain('configmaps "settings" not found');
  await scene.cli('export', join(home, 'log.jsonl.gz'));
  for (const [index, { position, answers }] of moments.entries()) {
    const source = index === 0 ? ['--store', join(home, 'log.jsonl.gz')] : [];
    const { stdout, stderr } = await at(position, script, ...source);
    expect(withoutAges(stdout + stderr)).toBe(withoutAges(answers));
  }
}, 120_000);

test('the past can only be read, with its own token, and without secret values', async () => {
  const { kube, namespace, start, positionWith, serve, at } = await newPastScene();
  const secret = await kube.create(
    'Secret',
    { namespace, name: 'db' },
    { stringData: { password: 'hunter2-abc' } },
  );
  await start({ rules: [], watch: 'secrets' });
  const position = await positionWith(secret);
  const { send, open, sexton, server, kubeconfig } = await serve(position);
  const secrets = `/api/v1/namespaces/${namespace}/secrets`;

  expect(server).toMatch(/^https:\/\/127\.0\.0\.1:/);
  expect(await send(secrets, 'GET', 'guess')).toMatchObject({ status: 401 });
  for (const method of ['POST', 'PUT', 'PATCH', 'DELETE'])
    expect(await send(pathOf(secret), method)).toMatchObject({
      status: 405,
      body: { reason: 'MethodNotAllowed' },
    });
  expect(atob((await send(pathOf(secret))).body.data.password)).toBe('[redacted]');
  expect(await send(`${secrets}?fieldSelector=data.password%3Dx`)).toMatchObject({ status: 400 });

  const watch = await open(`${secrets}?watch=true`);
  const events = watch[Symbol.asyncIterator]();
  expect(JSON.parse((await events.next()).value)).toMatchObject({
    type: 'ADDED',
    object: { metadata: { name: 'db' } },
  });
  expect(await Promise.race([events.next().catch(() => 'ended'), setTimeout(300, 'open')])).toBe('open');
  expect(await sexton.stop('SIGINT')).toMatchObject({ code: 0 });
  expect(() => readFileSync(kubeconfig)).toThrow('ENOENT');

  const { code, stdout, stderr } = await at(
    position,
    'kubectl auth can-i list secrets; kubectl auth can-i delete secrets; kubectl describe secret db; kubectl delete secret db; exit 7',
  );
  expect(code).toBe(7);
  expect(stdout).toMatch(/^yes\nno - The past can only be read.\nName: +db/);
  expect(stderr).toContain('This is the past, which can only be read.');
  expect(await kube.exists(secret)).toBe(true);
});

test.runIf(IS_FULL)(
  'what the log cannot show is an error or a warning, and never an empty list',
  async () => {
    const scene = await newPastScene();
    const { kube, namespace, proxy, positionWith, serve, at } = scene;
    const map = await kube.create('ConfigMap', { namespace, name: 'settings' });
    proxy.on(/\/secrets/, ({ respond }) => respond(403, statusBody(403, 'Forbidden')));
    const first = await scene.launch({ rules: [], watch: 'cm,secrets' });
    await scene.untilKind('Secret', { state: 'blind' });
    await scene.untilKind('ConfigMap', { state: 'live' });
    const { send } = await serve(await positionWith(map));
    expect(await send('/api/v1/secrets')).toMatchObject({
      status: 503,
      body: { message: expect.stringContaining('was blind to Secret') },
    });
    expect((await send(`/api/v1/namespaces/${namespace}/pods`)).body.message).toContain(
      'was not watching Pod',
    );
    expect(await send(pathOf(map))).toMatchObject({ status: 200, warning: undefined });

    await first.stop();
    await setTimeout(100);
    const inGap = await at(new Date().toISOString(), 'kubectl get cm settings -o name');
    expect(inGap).toMatchObject({ code: 0, stdout: 'configmap/settings\n' });
    expect(inGap.stderr).toContain('Warning: Sexton is not known to have been recording');
    expect(await at('2001-01-01T00:00:00Z', 'echo ran')).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('The log begins after'),
    });
    expect(await at('2999-01-01T00:00:00Z', 'echo ran')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('in the future'),
    });
  },
);

test('`sexton run` serves the past within the rights of whoever asks', async () => {
  const { kube, namespace, owners, launch, sql } = await newPastScene();
  const mine = await kube.create('ConfigMap', { namespace, name: 'mine' });
  const hidden = await kube.create('ConfigMap', { namespace: owners, name: 'hidden' });
  const rights = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list'] }];
  const { token } = await kube.account(namespace, 'reader', rights, namespace);
  const { url } = await launch({ rules: [], watch: 'cm,sa', auth: 'kubernetes' });
  await expect
    .poll(() =>
      sql("select 1 from coverage where state = 'live' and kind in ('ConfigMap', 'ServiceAccount')"),
    )
    .toHaveLength(2);
  const get = (path, bearer = token) =>
    fetch(`${url}/at/0s${path}`, { headers: { Authorization: `Bearer ${bearer}` } });
  const statuses = (paths) => Promise.all(paths.map(async (path) => (await get(path)).status));

  expect(await (await get(pathOf(mine))).json()).toMatchObject({ metadata: { uid: mine.metadata.uid } });
  expect(await statuses(['/version', '/api/v1', `/api/v1/namespaces/${namespace}/configmaps`])).toEqual([
    200, 200, 200,
  ]);
  expect(
    await statuses([
      pathOf(hidden),
      `/api/v1/namespaces/${owners}/configmaps/no-such`,
      '/api/v1/configmaps',
      `/api/v1/namespaces/${namespace}/serviceaccounts`,
      '/api/v1/configmaps?watch=true',
    ]),
  ).toEqual([403, 403, 403, 403, 403]);
  expect((await get('/version', 'guess')).status).toBe(401);
  expect((await get(pathOf(hidden), servers.plane.token)).status).toBe(200);
});

test.runIf(IS_FULL)(
  '`changes` gives the net difference under each top owner, and `history` leaves the status out',
  async () => {
    const scene = await newPastScene();
    const { kube, kubectl, namespace, cli, positionWith } = scene;
    const map = (name) => kube.create('ConfigMap', { namespace, name }, { data: { colour: 'red' } });
    const [removed, reverted] = [await map('removed'), await map('reverted')];
    const secret = await kube.create(
      'Secret',
      { namespace, name: 'db' },
      { stringData: { password: 'hunter2-abc' } },
    );
    const web = await kube.apply(workload('Deployment', namespace, 'web'));
    const [pod] = await podsOf(scene, 'app=web', 1);
    await expect.poll(() => kube.find('ConfigMap', namespace, 'kube-root-ca.crt')).toBeDefined();
    await scene.start({ rules: [], watch: 'po,rs,deploy,cm,secrets' });
    const since = await positionWith(removed, reverted, secret, web, pod);

    const brief = await map('brief');
    await Promise.all([removed, brief].map(kube.remove));
    await kube.patch(reverted, { data: { colour: 'blue' } });
    await kubectl(['set', 'image', 'deploy/web', 'app=shop:2']);
    const [fresh] = await podsOf(scene, 'app=web', 1, ({ metadata }) => metadata.uid !== pod.metadata.uid);
    await scene.untilGone(removed, brief);
    const until = await positionWith(
      await kube.patch(reverted, { data: { colour: 'red' } }),
      await kube.patch(secret, { stringData: { password: 'hunter2-def' } }),
      await reportPod(kube, pod),
      await kube.find('Deployment', namespace, 'web'),
      ...(await scene.list('/apis/apps/v1/NS/replicasets')),
      fresh,
    );
    await positionWith(await map('later'));

    const ask = ['changes', '--since', since, '--until', until, '-n', namespace];
    const { json, stdout } = await cli(...ask, '-o', 'json');
    const ofWeb = { topOwner: { kind: 'Deployment', name: 'web' } };
    const image = {
      path: 'spec.template.spec.containers[0].image',
      after: '"shop:2"',
      managers: ['kubectl-set'],
    };
    expect(json.items).toMatchObject([
      { name: 'removed', change: 'deleted', paths: [], topOwner: null },
      { name: 'web', change: 'updated', fields: [{ managers: ['kube-controller-manager'] }, image] },
      { name: fresh.metadata.name, change: 'created', managers: ['kube-controller-manager'], ...ofWeb },
      { kind: 'ReplicaSet', change: 'created', ...ofWeb },
      { name: 'db', change: 'updated', paths: ['data.password'] },
    ]);
    expect(stdout).not.toMatch(new RegExp(`hunter2|${btoa('hunter2-d')}|"status\\.`));
    expect((await cli(...ask, '--status', '--kind', 'po')).stdout).toContain(
      'status.phase: "Pending" -> "Running"',
    );

    const events = async (...flags) => (await cli('history', pod.metadata.uid, '-o', 'json', ...flags)).json;
    expect(await events()).toMatchObject({ items: [{ event: 'first-seen' }], statusOnly: 1 });
    expect(await events('--status')).toMatchObject({
      items: [{ event: 'changed' }, { event: 'first-seen' }],
      statusOnly: 0,
    });
  },
);

test.runIf(IS_FULL)('k9s shows a Pod that is gone, and its YAML', { timeout: 300_000 }, async () => {
  const scene = await newPastScene();
  const { kube, namespace, home } = scene;
  const { k9s, tmux } = await programsOf('k9s');
  const pod = await kube.create('Pod', { namespace, name: 'long-gone' }, { spec: podSpec('shop:7') });
  await scene.start({ rules: [], watch: 'po,ns,no,crd' });
  const position = await scene.positionWith(await reportPod(kube, pod));
  await kube.remove(pod);
  await scene.untilGone(pod);

  const { kubeconfig } = await scene.serve(position);
  const env = { HOME: home, PATH: process.env.PATH, TMPDIR: home, K9S_CONFIG_DIR: home, LANG: 'C.UTF-8' };
  // Otherwise it asks its makers for the latest release.
  scene.write('config.yaml', 'k9s:\n  skipLatestRevCheck: true\n');
  const terminal = (...args) => execute(tmux, ['-S', join(home, 'tmux'), ...args], { env });
  await terminal(
    'new-session',
    '-d',
    '-x',
    '200',
    '-y',
    '60',
    k9s,
    '--kubeconfig',
    kubeconfig,
    '-n',
    namespace,
  );
  onTestFinished(() => terminal('kill-server'));
  await expect.poll(() => terminal('capture-pane', '-p')).toMatch(/long-gone .*1\/1 +Running/);
  await terminal('send-keys', 'y');
  await expect.poll(() => terminal('capture-pane', '-p')).toContain('image: shop:7');
});
