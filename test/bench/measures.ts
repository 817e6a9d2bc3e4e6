import assert from 'node:assert/strict';
import { inParallel, linkTo } from '../support/kube.ts';
import { secondsUntil } from './rig.ts';

const PODS = 5000;
const DOWNSTREAMS = 3000;

/** About 4 KB as JSON, once the API server has filled in its defaults. */
function podSpec(index) {
  const env = Array.from({ length: 20 }, (_, each) => ({
    name: `SETTING_${each}`,
    value: `value-${index}-${each}-of-this-pod`,
  }));
  const probe = { httpGet: { path: '/healthz', port: 8080 } };
  const resources = { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } };
  const container = {
    image: 'example.com/shop/web:1.2.3',
    env,
    resources,
    livenessProbe: probe,
    readinessProbe: probe,
  };
  return { containers: ['web', 'sidecar'].map((name) => ({ name, ...container })) };
}

async function replayRate(sexton) {
  const startedMs = performance.now();
  const { records, mismatches } = await sexton.ask('replay');
  assert.deepEqual(mismatches, []);
  return records / ((performance.now() - startedMs) / 1000);
}

export async function measureIngest({ kube, namespace, start, count }) {
  const pods = await inParallel(PODS, (index) =>
    kube.create('Pod', { namespace, name: `p${index}` }, { spec: podSpec(index) }),
  );
  const lister = await start('--watch', 'pods');
  const listSeconds = await secondsUntil(
    async () => (await count("coverage where kind = 'Pod' and state = 'live'")) === 1,
  );
  assert.equal(await count("objects where kind = 'Pod'"), PODS);

  // The events pile up in the API server first, so that making them is not what is measured.
  await lister.stop();
  await inParallel(PODS, (index) => kube.annotate(pods[index], { touched: 'yes' }));
  const before = await count('records');
  const watcher = await start('--watch', 'pods');
  const watchSeconds = await secondsUntil(
    async () => (await count("objects where kind = 'Pod' and position > $1", [before])) === PODS,
  );
  assert.equal(
    await count("records where type = 'coverage' and data ->> 'kind' = 'Pod' and data ->> 'state' = 'live'"),
    2,
  );
  return {
    'Ingest by list, Pods a second': PODS / listSeconds,
    'Ingest by watch, Pod events a second': PODS / watchSeconds,
    'Replay of that log, records a second': await replayRate(watcher),
  };
}

export async function measureCleanup({ kube, namespace, rules, start, count }) {
  const trigger = await kube.create('ServiceAccount', { namespace, name: 'owner' });
  await inParallel(DOWNSTREAMS, (index) =>
    kube.create('ConfigMap', { namespace, name: `d${index}`, annotations: linkTo(trigger) }),
  );
  const sexton = await start('--watch', 'sa', '--rules', rules);
  await secondsUntil(async () => (await count("verdicts where reason = 'trigger-alive'")) === DOWNSTREAMS);

  await kube.remove(trigger);
  const seconds = await secondsUntil(
    async () => (await count("outcomes where outcome = 'deleted' and count = $1", [DOWNSTREAMS])) === 1,
  );
  assert.deepEqual((await kube.send('GET', `/api/v1/namespaces/${namespace}/configmaps`)).items, []);
  return {
    'Cleanup, deletions a second': DOWNSTREAMS / seconds,
    'Replay of the cleanup, records a second': await replayRate(sexton),
  };
}

export async function measureTakeover({ start, count }) {
  const leads = ({ name }) =>
    secondsUntil(async () => (await count('leaders where process = $1', [name])) === 2);
  let leader = await start('--watch', 'sa');
  await leads(leader);
  const figures = {};
  for (const signal of ['SIGKILL', 'SIGSTOP']) {
    const standby = await start('--watch', 'sa');
    leader.signal(signal);
    figures[`Takeover after ${signal}, seconds`] = await leads(standby);
    leader = standby;
  }
  return figures;
}
