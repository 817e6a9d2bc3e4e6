import { existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { adminClient } from '@sexton/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { selfSigned } from '../support/certificate.ts';
import { emptyStoreIn } from '../support/empty-store.ts';
import { crdFor, kubeOf, linkTo } from '../support/kube.ts';
import { scriptIn } from '../support/manual.ts';
import { temporaryFolder } from '../support/scene.ts';
import { newPlane, newPostgres, newValkey } from '../support/servers.ts';
import { shellIn } from '../support/shell.ts';
import { IS_FULL } from '../support/size.ts';
import { kubeletFor } from './kubelet.ts';
import { ALERTS, expectAlerts, PANEL_QUERIES } from './prometheus.ts';

let [plane, kube] = [];
beforeAll(async () => {
  plane = await newPlane();
  kube = kubeOf(plane);
  await kube.create('Namespace', {
    name: 'sexton',
    labels: { 'pod-security.kubernetes.io/enforce': 'restricted' },
  });
  await kube.create('Namespace', { name: 'edge' });
});
afterAll(() => plane?.stop());

/** An administrator in a checkout, who follows the manual. */
async function newOperator() {
  const home = temporaryFolder();
  for (const dir of ['infra', 'examples']) symlinkSync(resolve(dir), join(home, dir));
  const sh = await shellIn(home, ['helm', 'kubectl'], { KUBECONFIG: plane.kubeconfig });
  return {
    home,
    sh,
    follow: (heading) => sh(scriptIn('docs/install.md', heading)),
    kubelet: kubeletFor(plane, 'sexton', home),
  };
}

/** Asks as the chart's viewer does. */
async function viewerOf(pod, sh) {
  const token = (await sh('kubectl -n sexton create token sexton-viewer --audience sexton')).trim();
  const ask = async (route, method = 'GET') =>
    (
      await fetch(`${pod.url}/api/v1/${route}`, { method, headers: { Authorization: `Bearer ${token}` } })
    ).json();
  return {
    ask,
    untilHealthy: () => expect.poll(async () => (await ask('status')).problems).toEqual([]),
    until: ({ metadata }, expected) =>
      expect.poll(() => ask(`why?object=${metadata.uid}`)).toMatchObject(expected),
  };
}

const asPod =
  ({ token }) =>
  async (method, path) =>
    (await adminClient(plane.url, plane.caFile, token)(method, path)).status;
const stopAll = async (pods) => {
  for (const { code, stderr } of await Promise.all(Object.values(pods).map((pod) => pod.stop())))
    expect(code, stderr).toBe(0);
};
const metricsOf = async ({ url }) => (await fetch(`${url}/metrics`)).text();

async function orphanUnder(mode, name) {
  const trigger = await kube.create('ServiceAccount', { namespace: 'default', name });
  const orphan = await kube.create('ConfigMap', {
    namespace: 'edge',
    name,
    labels: { name },
    annotations: linkTo(trigger),
  });
  const match = { kinds: ['ConfigMap'], selector: { matchLabels: { name } } };
  await kube.create(
    'CleanupRule',
    { name },
    { spec: { mode, match, when: { triggerGone: { from: 'Annotation' } }, grace: '0s' } },
  );
  await kube.remove(trigger);
  return orphan;
}

test('the namespace refuses a Pod that is not restricted', () =>
  expect(
    kube.create(
      'Pod',
      { namespace: 'sexton', name: 'lax' },
      { spec: { containers: [{ name: 'c', image: 'c' }] } },
    ),
  ).rejects.toThrow('violates PodSecurity'));

test('the default install records and does dry runs, can change nothing, tells of a blind kind, and leaves its data', async () => {
  const { home, sh, follow, kubelet } = await newOperator();
  onTestFinished(() => sh('helm uninstall sexton -n sexton --ignore-not-found'));
  await follow('Record a cluster');
  const claim = await kube.find('PersistentVolumeClaim', 'sexton', 'sexton');
  const store = await emptyStoreIn(join(home, claim.metadata.uid, 'store'));
  const { all: pod } = await kubelet.startDeployments();
  const { ask, until, untilHealthy } = await viewerOf(pod, sh);
  await untilHealthy();
  expect((await pod.exec('status')).stdout).toMatch(/Ignored +Secret/);
  expect((await fetch(`${pod.url}/api/v1/status`)).status).toBe(401);
  expect((await ask('pause', 'POST')).error.code).toBe('forbidden');

  const orphan = await orphanUnder('DryRun', 'rehearsed');
  await until(orphan, { state: 'dry-run' });
  expect(await asPod(pod)('DELETE', '/api/v1/namespaces/edge/configmaps/rehearsed')).toBe(403);
  expect(await asPod(pod)('GET', '/api/v1/secrets')).toBe(403);

  const page = await metricsOf(pod);
  const named = [...ALERTS.map(({ expr }) => expr), ...PANEL_QUERIES].join().match(/\w+(?=\{job=)/g);
  expect(['up', ...page.match(/(?<=^# TYPE )\w+/gm)]).toEqual(expect.arrayContaining(named));
  await expectAlerts(page, 180, []);

  // A kind that Sexton may not list. The alert has four minutes, which leaves one for noticing and scraping.
  await kube.define(crdFor('later.example.com'));
  await expect.poll(() => metricsOf(pod)).toContain('sexton_problem{code="kind-blind"} 1');
  await expectAlerts(await metricsOf(pod), 4, ['SextonKindBlind']);
  await follow('Upgrade');
  await untilHealthy();

  await stopAll({ pod });
  await follow('Uninstall');
  expect([await kube.exists(claim), existsSync(store)]).toEqual([true, true]);
  expect(await asPod(pod)('GET', '/api/v1/pods')).toBeGreaterThan(400);
  expect(await sh(`sexton replay --store ${store}`)).toContain('Every one follows from the evidence');
});

test.runIf(IS_FULL)(
  'the production install cleans up over TLS, gains rights by an upgrade, and lets its triggers go when removed',
  async () => {
    const { home, sh, follow, kubelet } = await newOperator();
    const tls = selfSigned(home);
    const [postgres, valkey] = await Promise.all([newPostgres(tls), newValkey(tls)]);
    onTestFinished(() => Promise.all([postgres.destroy(), valkey.destroy()]));
    for (const [name, stringData] of Object.entries({
      'sexton-db-app': { uri: postgres.url },
      'sexton-db-ca': { 'ca.crt': tls.cert },
      'sexton-redis': { uri: valkey.url, 'ca.crt': tls.cert },
    }))
      await kube.create('Secret', { namespace: 'sexton', name }, { stringData });

    await follow('Install for production');
    // All four meet an empty database at once.
    const pods = await kubelet.startDeployments();
    expect(Object.keys(pods).sort()).toEqual(['api', 'planner', 'watcher', 'worker']);
    const { until, untilHealthy } = await viewerOf(pods.api, sh);
    await untilHealthy();
    const orphan = await orphanUnder('Enforce', 'enforced');
    await until(orphan, { state: 'deleted' });
    expect(await kube.exists(orphan)).toBe(false);
    expect(await asPod(pods.worker)('DELETE', '/apis/apps/v1/namespaces/edge/deployments/unlisted')).toBe(
      403,
    );
    for (const role of ['api', 'watcher', 'planner'])
      expect(await asPod(pods[role])('DELETE', '/api/v1/namespaces/edge/configmaps/absent'), role).toBe(403);

    const notes =
      await sh(`helm upgrade sexton infra/chart -n sexton --reset-then-reuse-values --set networkPolicy.enabled=true \\
    --set 'rbac.generate={configmaps},rbac.finalize={serviceaccounts,gadgets.removed.example.com}' --set 'rbac.delete={configmaps,jobs.batch,deployment.apps}'`);
    expect(notes.match(/(?<=^Check )\S+/gm)).toEqual(['deployment.apps', 'gadgets.removed.example.com']);
    const generate = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'generated' } }];
    await kube.create(
      'GenerateRule',
      { name: 'copies' },
      { spec: { mode: 'Enforce', match: { kinds: ['sa'], namespaces: ['edge'] }, generate } },
    );
    await kube.create('ServiceAccount', { namespace: 'edge', name: 'team' });
    const finalizers = async () =>
      (await kube.find('ServiceAccount', 'edge', 'team')).metadata.finalizers ?? [];
    await expect.poll(() => kube.find('ConfigMap', 'edge', 'generated')).toBeDefined();
    expect(await finalizers()).toHaveLength(1);

    // The pods run on, as they do while they terminate, and must not put the finalizer back.
    const [, job] = await Promise.all([follow('Uninstall'), kubelet.runJob()]);
    expect(job.stdout).toContain('Released 1 of 1');
    await stopAll(pods);
    expect(await finalizers()).toEqual([]);
    expect(await kube.find('ConfigMap', 'edge', 'generated')).toBeDefined();
    expect(
      await sh('kubectl get clusterroles,clusterrolebindings -l app.kubernetes.io/name=sexton -o name'),
    ).toBe('');
    expect((await pods.api.exec('replay', '-o', 'json')).json).toMatchObject({
      mismatches: [],
      chainIntact: true,
    });

    const stranger = selfSigned(temporaryFolder()).certFile;
    expect(await pods.api.exec('status', '--store-ca', stranger)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('certificate'),
    });
  },
);
