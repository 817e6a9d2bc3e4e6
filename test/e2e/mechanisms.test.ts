import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '@sexton/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ownedBy, pathOf } from '../support/kube.ts';
import { programsOf } from '../support/programs.ts';
import { useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';
import { createNode, jobSpec, podSpec, podsOf, reportPod, workload } from '../support/workloads.ts';

const servers = useServers();
let controllers: { stop(): Promise<void> };
beforeAll(async () => {
  // No kubelet reports on the Nodes, and this one would call them unreachable.
  controllers = await startAllControllers(servers.plane, '*,-nodelifecycle');
});
afterAll(() => controllers?.stop());

async function newMechanismScene(watch) {
  const scene = await newUndoScene(servers);
  await scene.start({ rules: [], watch });
  const { kube, kubectl } = scene;
  return {
    ...scene,
    /** What `why` says, once the object is going and the other watches have caught up. */
    explained: (object, mechanism, mechanismDetail = {}) =>
      scene.until(object, { mechanism, mechanismDetail }),
    async expectNoneAfterDeleting(object) {
      await kubectl(['delete', `${object.kind}/${object.metadata.name}`, '--wait=false']);
      expect(await scene.until(object, { state: 'observed' })).toMatchObject({
        mechanism: null,
        mechanismDetail: null,
      });
    },
    /** A StatefulSet makes each Pod only when the last is ready. */
    async readyPods(name, count) {
      const readyIt = async (pod) => pod.status.phase === 'Pending' && reportPod(kube, pod);
      let pods = [];
      await expect
        .poll(async () => {
          pods = (await scene.list(`/api/v1/NS/pods?labelSelector=app=${name}`)).map((pod) => ({
            apiVersion: 'v1',
            kind: 'Pod',
            ...pod,
          }));
          await Promise.all(pods.map(readyIt));
          return pods.length;
        })
        .toBe(count);
      return pods;
    },
    async firstGone(objects) {
      let gone: object;
      await expect
        .poll(async () => {
          for (const each of objects) if (!(await kube.exists(each))) gone = each;
          return gone;
        })
        .toBeDefined();
      return gone;
    },
  };
}

const imageEdit = {
  managers: ['kubectl-set'],
  fields: [{ path: 'spec.template.spec.containers[0].image', before: '"shop:1"', after: '"shop:2"' }],
};

test("a Deployment's Pods go by scaling or by a rollout, and its ReplicaSets by its limit", async () => {
  const scene = await newMechanismScene('po,rs,deploy,hpa');
  const { kube, kubectl, namespace, explained, readyPods, firstGone, expectNoneAfterDeleting, cli } = scene;
  await kube.apply(workload('Deployment', namespace, 'web', { replicas: 5, revisionHistoryLimit: 0 }));
  await expectNoneAfterDeleting((await readyPods('web', 5))[0]);

  let pods = await readyPods('web', 5);
  await kubectl(['scale', 'deploy/web', '--replicas=4']);
  await explained(await firstGone(pods), 'scale-down', {
    certainty: 'inferred',
    edit: {
      name: 'web',
      managers: ['kubectl'],
      fields: [{ path: 'spec.replicas', before: '5', after: '4' }],
    },
  });
  await expectNoneAfterDeleting((await readyPods('web', 4))[0]);

  pods = await readyPods('web', 4);
  await kubectl(['autoscale', 'deploy/web', '--max=2']);
  await explained(await firstGone(pods), 'scale-down', {
    summary: expect.stringContaining('from 4 to 2 replicas by the autoscaler web'),
  });

  // The rollout waits for a Pod that does not get ready.
  await podsOf(scene, 'app=web', 2);
  const isOld = (pod) => pod.spec.containers[0].image === 'shop:1';
  await kubectl(['set', 'image', 'deploy/web', 'app=shop:2']);
  await podsOf(scene, 'app=web', 1, (pod) => !isOld(pod));
  await expectNoneAfterDeleting((await podsOf(scene, 'app=web', 2, isOld))[0]);

  pods = await podsOf(scene, 'app=web', 2, isOld);
  const [oldSet] = pods[0].metadata.ownerReferences;
  for (const pod of [...pods, ...(await podsOf(scene, 'app=web', 1, (pod) => !isOld(pod)))])
    await reportPod(kube, pod);
  const replaced = await firstGone(pods);
  const { requestedAt, at } = await explained(replaced, 'rollout', { edit: imageEdit });
  expect(Math.abs(Date.parse(at) - Date.parse(requestedAt))).toBeLessThan(60_000);
  const { stdout } = await cli('why', replaced.metadata.uid);
  expect(stdout).toContain(
    `went from the image "shop:1" to "shop:2", and its old ReplicaSet ${oldSet.name} was scaled down`,
  );
  expect(stdout).toMatch(
    /Edit +spec.template.spec.containers\[0\].image: "shop:1" -> "shop:2" {2}\(by kubectl-set\)/,
  );

  for (const pod of await podsOf(scene, 'app=web', 2, (pod) => !isOld(pod))) await reportPod(kube, pod);
  await explained({ metadata: oldSet }, 'history-limit', { evidence: [{ kind: 'Deployment' }] });
});

test.runIf(IS_FULL)(
  'a StatefulSet and a DaemonSet replace their Pods in turn, and claims take their volumes',
  async () => {
    const scene = await newMechanismScene('po,sts,ds,pvc,pv,controllerrevisions');
    const { kube, kubectl, namespace, explained, readyPods, firstGone, expectNoneAfterDeleting } = scene;
    const volumes = [];
    for (const name of ['a', 'b', 'c']) volumes.push(await scene.volume(name, 'Delete'));
    const claim = {
      storageClassName: namespace,
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    };
    const set = await kube.apply(
      workload('StatefulSet', namespace, 'db', {
        replicas: 3,
        persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete', whenDeleted: 'Delete' },
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
      }),
    );
    await expectNoneAfterDeleting((await readyPods('db', 3))[2]);
    const pods = await readyPods('db', 3);
    await expect.poll(async () => (await kubectl(['get', 'pvc'])).match(/Bound/g)).toHaveLength(3);
    const claims = await scene.list('/api/v1/NS/persistentvolumeclaims');

    await kubectl(['scale', 'sts/db', '--replicas=2']);
    await explained(pods[2], 'scale-down', { edit: { managers: ['kubectl'] } });
    await explained(claims[2], 'claim-retention', { summary: expect.stringContaining('whenScaled: Delete') });
    // This is what a storage driver does next.
    const volume = volumes.find(({ metadata }) => metadata.name === claims[2].spec.volumeName);
    await scene.untilGone(claims[2]);
    await kube.remove(volume);
    await explained(volume, 'claim-retention', { summary: expect.stringContaining('data-db-2') });

    await kubectl(['set', 'image', 'sts/db', 'app=shop:2']);
    await explained(pods[1], 'rollout', { edit: imageEdit });
    await podsOf(scene, 'app=db', 2);
    await expectNoneAfterDeleting(pods[0]);
    await kube.remove(set);
    await explained(claims[0], 'claim-retention', {
      summary: expect.stringContaining('whenDeleted: Delete'),
    });

    const nodes = [await createNode(kube, `${namespace}-1`), await createNode(kube, `${namespace}-2`)];
    await kube.apply(workload('DaemonSet', namespace, 'agent', { revisionHistoryLimit: 0 }));
    const agents = await readyPods('agent', 2);
    const [revision] = await scene.list('/apis/apps/v1/NS/controllerrevisions?labelSelector=app=agent');
    await kubectl(['set', 'image', 'ds/agent', 'app=shop:2']);
    const first = await firstGone(agents);
    await explained(first, 'rollout', { edit: imageEdit });
    await expectNoneAfterDeleting(agents.find((each) => each !== first));
    await explained(revision, 'history-limit');
    await kubectl(['delete', 'ds/agent', ...nodes.map(({ metadata }) => `node/${metadata.name}`)]);
  },
);

test.runIf(IS_FULL)(
  'a new value of a redacted variable is a rollout, and no earlier edit is blamed',
  async () => {
    const { kube, kubectl, namespace, explained, readyPods, until } =
      await newMechanismScene('po,rs,deploy,sts,ds');
    const pod = podSpec('shop:1', {
      containers: [{ name: 'app', image: 'shop:1', env: [{ name: 'DB_PASSWORD', value: 'hunter2' }] }],
    });
    const node = await createNode(kube, namespace);
    const rolling = { strategy: { rollingUpdate: { maxUnavailable: 1 } } };
    await kube.apply(workload('Deployment', namespace, 'rolling', rolling, pod));
    await kube.apply(workload('Deployment', namespace, 'recreate', { strategy: { type: 'Recreate' } }, pod));
    await kube.apply(workload('DaemonSet', namespace, 'agent', {}, { ...pod, nodeName: namespace }));
    await until(await kube.apply(workload('StatefulSet', namespace, 'db', { replicas: 0 }, pod)), {
      state: 'alive',
    });
    await kubectl(['set', 'image', 'sts/db', 'app=shop:2']);
    await kubectl(['scale', 'sts/db', '--replicas=1']);
    const pods = await Promise.all(['rolling', 'recreate', 'agent', 'db'].map((name) => readyPods(name, 1)));

    await kubectl(['set', 'env', 'deploy,ds,sts', '--all', 'DB_PASSWORD=hunter3']);
    for (const old of pods.flat())
      await explained(old, 'rollout', {
        summary: expect.stringContaining('got a new template'),
        edit: {
          managers: ['kubectl-set'],
          fields: [{ path: 'spec.template.spec.containers[0].env[0].value', after: '"[redacted]"' }],
        },
      });
    await kubectl(['delete', 'ds/agent', `node/${node.metadata.name}`]);
  },
);

test.runIf(IS_FULL)(
  "finished Jobs go by their TTL or their CronJob's limit, and take their Pods",
  async () => {
    const scene = await newMechanismScene('po,jobs,cj');
    const { kube, kubectl, namespace, explained, expectNoneAfterDeleting } = scene;
    const finish = async (name) => {
      const [pod] = await podsOf(scene, `job-name=${name}`, 1);
      const job = JSON.parse(await kubectl(['get', 'job', name, '-o', 'json']));
      await reportPod(kube, pod, 'Succeeded');
      return { job, pod };
    };
    const make = (kind, name, spec) =>
      kube.apply({ apiVersion: 'batch/v1', kind, metadata: { namespace, name }, spec });
    await make('Job', 'brief', jobSpec({ ttlSecondsAfterFinished: 1 }));
    await make('Job', 'lasting', jobSpec({ ttlSecondsAfterFinished: 3600 }));
    await make('CronJob', 'report', {
      schedule: '0 0 30 2 *',
      successfulJobsHistoryLimit: 1,
      jobTemplate: { spec: jobSpec() },
    });
    await kubectl(['create', 'job', 'first', '--from=cronjob/report']);
    const [brief, lasting, first] = [await finish('brief'), await finish('lasting'), await finish('first')];
    await explained(brief.job, 'job-ttl');
    await explained(brief.pod, 'job-ttl', { object: { kind: 'Job', name: 'brief' } });
    await kubectl(['delete', 'job/lasting', '--cascade=foreground']);
    expect(await scene.until(lasting.job, { state: 'observed' })).toMatchObject({ mechanism: null });

    await kubectl(['create', 'job', 'second', '--from=cronjob/report']);
    const second = await finish('second');
    await explained(first.job, 'history-limit', {
      summary: expect.stringContaining('successfulJobsHistoryLimit of 1'),
    });
    await explained(first.pod, 'history-limit');
    await expectNoneAfterDeleting(second.job);
  },
);

test.runIf(IS_FULL)(
  'a Pod is evicted or preempted, and an object goes for an owner that it cannot have',
  async () => {
    const scene = await newMechanismScene('po,no,cm,sa');
    const { kube, namespace, owners, home, explained } = scene;
    const scheduler = await startServer({
      program: (await programsOf('scheduler'))['kube-scheduler'],
      args: [`--kubeconfig=${servers.plane.kubeconfig}`, '--leader-elect=false', '--secure-port=0'],
      logFile: join(home, 'scheduler.log'),
      isReady: async () => true,
    });
    onTestFinished(() => scheduler.stop());
    await kube.send('POST', '/apis/scheduling.k8s.io/v1/priorityclasses', {
      metadata: { name: namespace },
      value: 1000,
    });
    const [nodeName, small] = [`${namespace}-large`, `${namespace}-small`];
    const cordoned = await kube.patch(await createNode(kube, nodeName), { spec: { unschedulable: true } });
    const pod = (name, spec) => kube.create('Pod', { namespace, name }, { spec: podSpec('shop:1', spec) });

    const [evicted, tainted] = [await pod('evicted', { nodeName }), await pod('tainted', { nodeName })];
    await kube.send('POST', `${pathOf(evicted)}/eviction`, {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name: 'evicted' },
    });
    await explained(evicted, 'eviction', { evidence: [{ kind: 'Node', name: nodeName }] });
    await kube.patch(cordoned, { spec: { taints: [{ key: 'repair', effect: 'NoExecute' }] } });
    await explained(tainted, 'eviction', { summary: expect.stringContaining('NoExecute taint') });

    const victim = await pod('victim', { nodeName: small });
    await createNode(kube, small, { pods: '1' });
    await pod('urgent', { priorityClassName: namespace });
    await explained(victim, 'preemption');

    const owner = await kube.create('ServiceAccount', { namespace: owners, name: 'elsewhere' });
    const unknown = { ...owner, metadata: { name: 'restored', uid: crypto.randomUUID() } };
    await scene.until(owner, { state: 'alive' });
    const map = (name, of) => kube.create('ConfigMap', { namespace, name, ...ownedBy(of) });
    await explained(await map('across', owner), 'invalid-owner', {
      summary: expect.stringContaining('another namespace'),
    });
    await explained(await map('stale', unknown), 'invalid-owner', {
      summary: expect.stringContaining('"restored"'),
    });
    const parent = await kube.create('ServiceAccount', { namespace, name: 'parent' });
    const child = await map('child', parent);
    await scene.expectNoneAfterDeleting(parent);
    expect(await scene.until(child, { causes: [{ name: 'parent' }] })).toMatchObject({ mechanism: null });
  },
);

// The Pod garbage collector waits for 40 s or more.
test.runIf(IS_FULL)('a Pod goes after its Node', { timeout: 240_000 }, async () => {
  const { kube, namespace, explained } = await newMechanismScene('po,no');
  const node = await createNode(kube, namespace);
  const pod = await kube.create(
    'Pod',
    { namespace, name: 'left' },
    { spec: podSpec('shop:1', { nodeName: namespace }) },
  );
  await kube.remove(node);
  await expect.poll(() => kube.exists(pod), { timeout: 180_000 }).toBe(false);
  expect(await explained(pod, 'node-gone')).toMatchObject({ causes: [{ kind: 'Node' }] });
});

test('Helm drops an object in an upgrade, and the rest when it uninstalls', async () => {
  const scene = await newMechanismScene('cm,secrets');
  const { kube, namespace, home, write, helm, explained, expectNoneAfterDeleting } = scene;
  mkdirSync(join(home, 'chart/templates'), { recursive: true });
  write('chart/Chart.yaml', 'apiVersion: v2\nname: maps\nversion: 1.0.0\n');
  write(
    'chart/templates/maps.yaml',
    '{{ range .Values.names }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ . }} }\n{{ end }}',
  );
  const upgrade = (names) =>
    helm(['upgrade', '--install', 'shop', join(home, 'chart'), '--set', `names={${names}}`]);
  await upgrade('a,b,c');
  const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((name) => kube.find('ConfigMap', namespace, name)));
  await upgrade('b,c');
  await explained(a, 'helm', { summary: 'Revision 2 of the Helm release shop dropped it.' });
  await expectNoneAfterDeleting(b);
  await helm(['uninstall', 'shop']);
  await explained(c, 'helm', { summary: 'Helm was uninstalling the release shop.' });
});
