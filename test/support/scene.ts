import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { kubeconfigFor } from '@sexton/sandbox';
import { replay } from '@sexton/verify';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { emptyStoreIn } from './empty-store.ts';
import { startFaultProxy } from './fault-proxy.ts';
import { kubeOf, linkTo } from './kube.ts';
import { createDatabase, query, startServers } from './servers.ts';
import { runSexton, spawnSexton } from './sexton.ts';

/** A control plane, PostgreSQL and Valkey for the tests of one file. */
export function useServers(apiServerArgs = () => []) {
  const servers = {};
  beforeAll(async () => Object.assign(servers, await startServers(apiServerArgs())) && undefined);
  afterAll(() => servers.stop?.());
  return servers;
}

export function temporaryFolder(): string {
  const dir = mkdtempSync(join(tmpdir(), 'sexton-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/**
 * One test's own namespaces, store and fault proxy. Triggers are ServiceAccounts in one namespace,
 * and downstreams are ConfigMaps in another. However the test went, its log must replay at the end.
 */
export async function newScene({ plane, postgres, valkey }, setUp: 'production' | 'embedded' = 'production') {
  const home = temporaryFolder();
  const kube = kubeOf(plane);
  const proxy = await startFaultProxy(plane);
  const namespace = `t${randomBytes(4).toString('hex')}`;
  const owners = `${namespace}-owners`;
  for (const name of [namespace, owners]) await kube.create('Namespace', { name });
  const store =
    setUp === 'production' ? await createDatabase(postgres) : await emptyStoreIn(join(home, 'store'));
  const processes = [];
  let server: string;

  const write = (name, content) => {
    writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content));
    return join(home, name);
  };
  const ask = async (route, params = {}) =>
    (await fetch(`${server}/api/v1/${route}?${new URLSearchParams(params)}`)).json();
  const why = (object) => ask('why', { object: object.metadata.uid });
  const cli = (...args) => runSexton(home, args, { env: { SEXTON_STORE: store } });

  const rule = (spec = {}, name = 'orphans') => ({
    apiVersion: 'sexton.dev/v1alpha1',
    kind: 'CleanupRule',
    metadata: { name },
    spec: {
      mode: 'Enforce',
      match: { kinds: ['cm'], namespaces: [namespace] },
      when: { triggerGone: { from: 'Annotation' } },
      grace: '0s',
      budget: { max: 100_000, per: '10m' },
      ...spec,
    },
  });

  /** Starts `sexton run`, and waits for nothing. Flags that are null are left out. */
  const spawn = ({
    rules = [rule()],
    token = plane.token,
    kubeconfig,
    args = [],
    nodeArgs,
    env,
    ...flags
  } = {}) => {
    const all = {
      kubeconfig: kubeconfig ?? write('kubeconfig', kubeconfigFor({ server: proxy.url }, { token })),
      store,
      redis: setUp === 'production' ? valkey.url : null,
      rules: rules.length > 0 ? write('rules.json', { kind: 'List', items: rules }) : null,
      watch: 'sa',
      'skip-lists': '*',
      listen: '127.0.0.1:0',
      'watch-timeout': '4m',
      ...flags,
    };
    const given = Object.entries(all).flatMap(([flag, value]) =>
      value === null ? [] : [`--${flag}`, String(value)],
    );
    processes.push(spawnSexton(home, ['run', ...given, ...args], { nodeArgs, env }));
    return processes.at(-1);
  };
  const launch = async (options = {}) => {
    const sexton = spawn(options);
    const { listen, roles, process } = await sexton.started();
    if (roles.includes('api')) server = listen;
    return { ...sexton, url: listen, name: process };
  };
  const untilHealthy = () => expect.poll(async () => (await ask('status')).problems).toEqual([]);

  const replayed = async () => {
    if (setUp === 'embedded') return (await cli('replay', '-o', 'json')).json;
    const reader = await openPostgresStore(store, { create: false });
    return replay(reader).finally(() => reader.close());
  };

  onTestFinished(async ({ task }) => {
    await Promise.all(processes.map((sexton) => sexton.stop('SIGKILL')));
    proxy.close();
    if (task.result?.state === 'fail')
      for (const { output } of processes) console.log(output.stderr.slice(-3000));
    if (server) expect(await replayed()).toMatchObject({ mismatches: [], chainIntact: true });
  });

  return {
    ...{
      home,
      kube,
      proxy,
      namespace,
      owners,
      store,
      write,
      ask,
      why,
      cli,
      rule,
      spawn,
      launch,
      untilHealthy,
    },
    start: async (options?) => launch(options).then((sexton) => untilHealthy().then(() => sexton)),
    sql: (text, values?) => query(store, text, values),
    metrics: async () => (await fetch(`${server}/metrics`)).text(),
    trigger: (name = 'owner') => kube.create('ServiceAccount', { namespace: owners, name }),
    downstream: (name, trigger, metadata = {}, rest = {}) =>
      kube.create(
        'ConfigMap',
        { namespace, name, ...metadata, annotations: { ...linkTo(trigger), ...metadata.annotations } },
        rest,
      ),
    /** Waits until `why` says this of an object, and returns all that it says. */
    async until(object, expected) {
      let answer: object;
      const latest = async () => {
        answer = await why(object);
        return answer;
      };
      await expect.poll(latest).toMatchObject(expected);
      return answer;
    },
    untilKind: (kind, expected) =>
      expect
        .poll(async () => (await ask('status')).kinds?.find((each) => each.kind === kind))
        .toMatchObject(expected),
    problems: async () => (await ask('status')).problems?.map(({ code }) => code),
    deletes: () => proxy.seen(/^DELETE/).map(({ line }) => decodeURIComponent(line.split('/').at(-1))),
  };
}

export const ALIVE = { state: 'alive', reason: 'trigger-alive' };
export const DELETED = { state: 'deleted' };
export const rolesIn = ({ evidence }) => evidence.map(({ role }) => role);
