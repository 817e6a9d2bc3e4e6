/** Plays the incident of docs/walk-through.md on a real control plane, and exports its log to examples/. */

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { controlsFrom } from '@sexton/controls';
import { Executor } from '@sexton/engine';
import { systemClock } from '@sexton/host';
import { loadKubeContext } from '@sexton/kube';
import { DEFAULT_PROTECTION, readRuleFiles } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { extractDeletes } from '@sexton/queries';
import { InProcessQueue } from '@sexton/queue';
import { adminClient } from '@sexton/sandbox';
import { connectCluster } from '../../packages/kube/src/connect.ts';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { runEngine } from '../../services/cli/src/wiring/engine.ts';
import { kubeOf, linkTo, pathOf } from '../support/kube.ts';
import { newPlane, startControllers } from '../support/servers.ts';

const RULE = `
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata: {name: previews}
spec: {mode: Enforce, match: {kinds: [Deployment.apps]}, when: {triggerGone: {from: Annotation}}, grace: 2s}`;

const dir = mkdtempSync(join(tmpdir(), 'sexton-test-'));
const auditLog = join(dir, 'audit.log');
const plane = await newPlane([
  `--audit-policy-file=${resolve('examples/audit-policy.yaml')}`,
  `--audit-log-path=${auditLog}`,
]);
const controllers = await startControllers(plane, ['--controllers=deployment,replicaset,serviceaccount']);
const kube = kubeOf(plane);
const store = new MemoryStore({ build: 'example', process: 'example' }, systemClock);
const answers = queriesOn(store, systemClock);
const until = async (state, count) => {
  while ((await answers.deletions({ state })).items.length < count) await setTimeout(200);
};

const labels = { app: 'checkout' };
const spec = {
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec: { containers: [{ name: 'checkout', image: 'checkout:41' }] } },
};
for (const name of ['shop', 'previews', 'ci']) await kube.create('Namespace', { name });
const { token } = await kube.account(
  'ci',
  'pipeline',
  [{ apiGroups: [''], resources: ['configmaps'], verbs: ['delete'] }],
  'previews',
);
const review = await kube.create('ConfigMap', { namespace: 'previews', name: 'pr-42' });
await kube.create(
  'Deployment',
  { namespace: 'previews', name: 'checkout-42', annotations: linkTo(review) },
  { spec },
);
const production = await kube.create('Deployment', { namespace: 'shop', name: 'checkout' }, { spec });
await setTimeout(15_000);

const stop = new AbortController();
const fileRules = { rules: readRuleFiles([{ file: 'previews.yaml', text: RULE }]).rules, errors: [] };
const { cluster, writer } = connectCluster(
  loadKubeContext({ kubeconfig: plane.kubeconfig, env: {}, homeDir: dir }),
  'sexton',
);
const engine = runEngine(
  {
    roles: ['watcher', 'planner', 'worker'],
    config: {
      fileRules: () => fileRules,
      protection: DEFAULT_PROTECTION,
      watch: null,
      ignore: [],
      namespaces: [],
      redactedFields: [],
      watchTimeoutMs: 30_000,
    },
    qps: 50,
    cluster,
    executorOn: (ports) => new Executor({ ...ports, cluster }, writer),
    store,
    queue: new InProcessQueue(),
    runtime: {
      clock: systemClock,
      random: Math.random,
      logger: { debug() {}, info() {}, warn: console.warn },
    },
  },
  stop.signal,
);
while (!(await answers.status()).healthy) await setTimeout(200);

await kube.send('PATCH', `${pathOf(production)}?fieldManager=promote`, {
  metadata: { annotations: linkTo(review) },
});
await setTimeout(3000);
await adminClient(plane.url, plane.caFile, token)('DELETE', pathOf(review));
await until('observed', 5);
await setTimeout(1000);
const events = readFileSync(auditLog, 'utf8').trim().split('\n');
await controlsFrom(store, systemClock, 'store').ingest(
  extractDeletes(events.map((line) => JSON.parse(line))).requests,
);
await writeFile('examples/incident/incident.sexton', await answers.export());

stop.abort();
await engine;
await Promise.all([controllers.stop(), plane.stop()]);
rmSync(dir, { recursive: true });
process.exit();
