import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { kubeconfigFor } from '@sexton/sandbox';
import { Random } from '@sexton/simulator';
import { Redis } from 'ioredis';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { kubeOf } from '../support/kube.ts';
import { createDatabase, query, startServers } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';
import { churn, NAMESPACES, raceDeletes, startWave } from './churn.ts';
import { startFleet } from './fleet.ts';
import { AUDIT_POLICY, judge, orphansAmong, UNNOTICED_MS } from './judge.ts';

const SETTLE_WITHIN_MS = 420_000;
/** Longer than Sexton may trust its view, and than PostgreSQL waits for a silent session. */
const STALL_MS = 16_000;
/** So many of a wave's requests go through before its fault. */
const HEAD_OF_WAVE = 30;
const { values } = parseArgs({
  options: {
    objects: { type: 'string', default: '6000' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
  },
});
const random = new Random(Number(values.seed));
const home = mkdtempSync(join(tmpdir(), 'sexton-chaos-'));
const write = (name, content) => {
  writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(home, name);
};

const auditLog = join(home, 'audit.log');
const servers = await startServers([
  `--audit-policy-file=${write('policy.json', AUDIT_POLICY)}`,
  `--audit-log-path=${auditLog}`,
  '--audit-log-maxsize=4000',
]);
const { plane, postgres, valkey } = servers;
const kube = kubeOf(plane);
const proxy = await startFaultProxy(plane);
const store = await createDatabase(postgres);
for (const name of Object.values(NAMESPACES)) await kube.create('Namespace', { name });
const { token } = await kube.account('default', 'sexton', [
  { apiGroups: ['*'], resources: ['*'], verbs: ['*'] },
]);
const spec = {
  mode: 'Enforce',
  budget: { max: 1_000_000, per: '10m' },
  match: { kinds: ['cm'] },
  when: { triggerGone: { from: 'Annotation' } },
  grace: '0s',
};
const flags = {
  kubeconfig: write('kubeconfig', kubeconfigFor({ server: proxy.url }, { token })),
  rules: write('rules.json', {
    apiVersion: 'sexton.dev/v1alpha1',
    kind: 'CleanupRule',
    metadata: { name: 'orphans' },
    spec,
  }),
  ...{ store, redis: valkey.url, watch: 'sa', qps: '200' },
};
const fleet = startFleet(
  home,
  Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, value]),
  ['watcher,planner', 'watcher,planner', 'worker', 'worker'],
);

const restart = (server, downMs = random.between(0, 2000)) =>
  server
    .stop()
    .then(() => sleep(downMs))
    .then(server.start);
const freeze = async (processes) => {
  for (const sexton of processes) sexton.signal('SIGSTOP');
  await sleep(STALL_MS);
  for (const sexton of processes) sexton.signal('SIGCONT');
};
const setReadOnly = (value) =>
  query(store, `alter system set default_transaction_read_only = ${value}`).then(() =>
    query(store, 'select pg_reload_conf()'),
  );
const FAULTS = {
  'killed a watcher and planner': () => fleet.current[random.between(0, 1)].signal('SIGKILL'),
  'cut the watches': () => proxy.cutWatches(),
  'killed a worker': () => fleet.current[random.between(2, 3)].signal('SIGKILL'),
  'restarted PostgreSQL': () => restart(postgres, STALL_MS),
  'froze every process': () => freeze([...fleet.current]),
  'silenced the watches': () => proxy.silenceWatches(/./),
  'made PostgreSQL read-only': () =>
    setReadOnly('on')
      .then(() => sleep(STALL_MS))
      .then(() => setReadOnly('off')),
  'froze the watchers and planners': () => freeze(fleet.current.slice(0, 2)),
  'flushed Redis': async () => {
    const redis = new Redis(valkey.url);
    await redis.flushall().finally(() => redis.disconnect());
  },
  'killed every process': () => fleet.current.map((sexton) => sexton.signal('SIGKILL')),
  'restarted the API server': () => restart(plane.apiServer),
};

const finalState = async () => ({
  triggers: (await kube.send('GET', `/api/v1/namespaces/${NAMESPACES.triggers}/serviceaccounts`)).items,
  downstreams: (await kube.send('GET', `/api/v1/namespaces/${NAMESPACES.downstreams}/configmaps`)).items,
  dependents: (await kube.send('GET', `/api/v1/namespaces/${NAMESPACES.downstreams}/serviceaccounts`)).items,
});
const ask = async (command) => (await runSexton(home, [command, '--store', store, '-o', 'json'])).json;

try {
  raceDeletes(plane, proxy, random);
  let isChurning = true;
  const churning = churn(plane, random, Number(values.objects)).finally(() => {
    isChurning = false;
  });
  const faults = Object.entries(FAULTS).filter(([name]) => new RegExp(values.only).test(name));
  let [struck, struckMidWave] = [0, 0];
  for (; isChurning || struck < faults.length; struck += 1) {
    await sleep(random.between(3000, 9000));
    const [name, strike] = faults[struck % faults.length];
    // The rest of the wave fails to arrive, so it is decided, due and handed out when the fault comes.
    const refusal = proxy.on(new RegExp(`^DELETE .*/wave${struck}-`), ({ forward, drop }) =>
      refusal.hits > HEAD_OF_WAVE ? drop() : forward(),
    );
    const shield = await startWave(plane, `wave${struck}`);
    for (let waitedMs = 0; waitedMs < 60_000 && refusal.hits <= HEAD_OF_WAVE; waitedMs += 20) await sleep(20);
    if (refusal.hits > HEAD_OF_WAVE) struckMidWave += 1;
    // From then on, to delete an object that was shielded is wrong whatever Sexton has seen.
    await Promise.all([
      strike(),
      shield()
        .then(() => sleep(UNNOTICED_MS))
        .then(refusal.lift),
    ]);
    console.log(`${new Date().toISOString().slice(11, 19)} ${name}`);
  }
  await churning;

  console.log('The faults are over. Waiting for the cleanup to finish.');
  const isSettled = async () =>
    orphansAmong(await finalState()).length === 0 && (await ask('status'))?.healthy;
  for (const startedMs = Date.now(); Date.now() - startedMs < SETTLE_WITHIN_MS && !(await isSettled()); )
    await sleep(3000);
  const status = await ask('status');
  await fleet.stop();

  const attempts = await query(
    store,
    "select at, data -> 'target' as target from records where type = 'attempt' order by position",
  );
  const verdict = judge(readFileSync(auditLog, 'utf8'), await finalState(), attempts);
  const [replay, rebuild] = [await ask('replay'), await ask('rebuild')];
  const checks = {
    ...verdict.faults,
    'replay mismatches': replay.mismatches.map(({ message }) => message),
    'tables that a rebuild changed': rebuild.changed,
    'problems in status': status.problems.map(({ message }) => message),
    'processes that crashed or gave up': fleet.crashes,
  };
  const { 200: deleted, 404: absent, 409: conflicts } = verdict.answers;
  console.log(
    `\n${verdict.created} objects created, ${struck} faults (${struckMidWave} in the middle of a wave), ${verdict.shielded} objects given a kept dependent during one, ${replay.records} records.`,
  );
  console.log(
    `The audit log has Sexton deleting ${deleted}, and being told NotFound ${absent} times and Conflict ${conflicts} times.`,
  );
  for (const [name, found] of Object.entries(checks))
    console.log(`${found.length} ${name}${found.length > 0 ? `: ${found.slice(0, 5).join(', ')}` : ''}`);
  process.exitCode = deleted > 0 && Object.values(checks).every((found) => found.length === 0) ? 0 : 1;
} finally {
  await fleet.stop();
  proxy.close();
  await servers.stop();
  rmSync(home, { recursive: true });
}
