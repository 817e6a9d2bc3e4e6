import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { adminClient, freePort, kubeconfigFor } from '@sexton/sandbox';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { selfSigned } from '../support/certificate.ts';
import { ownedBy, pathOf } from '../support/kube.ts';
import { execute, programsOf } from '../support/programs.ts';
import { newScene, useServers } from '../support/scene.ts';
import { query, startControllers } from '../support/servers.ts';
import { spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const dir = mkdtempSync(join(tmpdir(), 'sexton-test-'));
afterAll(() => rmSync(dir, { recursive: true }));
const [tokenFile, webhook, auditLog] = ['token', 'webhook', 'audit.log'].map((name) => join(dir, name));
const { certFile: cert, keyFile: key } = selfSigned(dir);
const port = await freePort();
const token = randomUUID();
writeFileSync(tokenFile, `${token}\n`);
writeFileSync(
  webhook,
  kubeconfigFor({ server: `https://127.0.0.1:${port}/audit`, 'certificate-authority': cert }, { token }),
);

const servers = useServers(() => [
  `--audit-policy-file=${resolve('examples/audit-policy.yaml')}`,
  `--audit-log-path=${auditLog}`,
  `--audit-webhook-config-file=${webhook}`,
  '--audit-webhook-batch-max-wait=200ms',
]);
beforeAll(async () => (await startControllers(servers.plane)).stop);

test("why follows the real controllers' cascades to the user whom the webhook names, as deletions --follow shows them", async () => {
  const { start, launch, kube, until, cli, ask, sql, home, namespace, owners } = await newScene(servers);
  const { url } = await start({ rules: [], watch: 'sa,cm' });
  await launch({
    roles: 'worker',
    listen: `127.0.0.1:${port}`,
    args: ['--tls-cert', cert, '--tls-key', key, '--audit-token-file', tokenFile],
  });
  expect(
    (
      await adminClient(`https://127.0.0.1:${port}`, cert, 'another-token')('POST', '/audit', {
        kind: 'EventList',
      })
    ).status,
  ).toBe(401);
  const follower = spawnSexton(home, [
    'deletions',
    '--follow',
    '--name',
    'leaf',
    '-o',
    'csv',
    '--server',
    url,
  ]);
  onTestFinished(() => follower.stop('SIGKILL'));
  const blocking = (owner) => ({
    ownerReferences: [{ ...ownedBy(owner).ownerReferences[0], blockOwnerDeletion: true }],
  });

  for (const [propagationPolicy, link] of [
    ['Background', 'owner'],
    ['Foreground', 'foreground-owner'],
  ]) {
    const root = await kube.create('ConfigMap', { namespace, name: 'root' });
    const middle = await kube.create('ServiceAccount', { namespace, name: 'middle', ...blocking(root) });
    const leaf = await kube.create('ConfigMap', { namespace, name: 'leaf', ...blocking(middle) });
    for (const each of [root, middle, leaf]) await until(each, { state: 'alive' });
    const { position } = await ask('status');
    await kube.send('DELETE', pathOf(root), { propagationPolicy });

    await until(leaf, {
      state: 'observed',
      causes: [
        { name: 'middle', certainty: 'inferred' },
        { uid: root.metadata.uid, link },
      ],
      actor: { username: 'admin' },
    });
    await until(root, { state: 'observed', causes: [] });
    expect((await cli('tree', 'cm/root', '--at', String(position))).stdout).toMatch(
      /\* ConfigMap \S+root +alive\n.*middle +alive\n.*leaf +alive/,
    );
  }

  const resident = await kube.create('ConfigMap', { namespace: owners, name: 'leaf' });
  await kube.patch(resident, { data: { last: 'words' } });
  await kube.send('DELETE', `/api/v1/namespaces/${owners}`);
  await until(resident, {
    state: 'observed',
    causes: [{ name: owners, link: 'namespace' }],
    actor: { username: 'admin' },
  });
  const byAdmin = async (...flags) =>
    (await cli('deletions', '--actor', 'admin', '-n', namespace, '-o', 'json', ...flags)).json.items.map(
      ({ name }) => name,
    );
  expect(await byAdmin()).toEqual(['root', 'root']);
  expect((await byAdmin('--cascade')).sort()).toEqual(['leaf', 'leaf', 'middle', 'middle', 'root', 'root']);
  expect(
    await sql('select distinct name, actor from audit_deletions where namespace = $1 order by name', [
      namespace,
    ]),
  ).toEqual([
    { name: 'leaf', actor: null },
    { name: 'middle', actor: null },
    { name: 'root', actor: 'admin' },
  ]);
  expect((await cli('history', resident.metadata.uid)).stdout).toContain('+  last: words');

  await expect
    .poll(() => follower.output.stdout.match(/,observed,,ConfigMap,\w[\w-]*,leaf,/g))
    .toHaveLength(3);
  expect(await follower.stop('SIGINT')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^at,state,/),
  });
});

test.runIf(IS_FULL)(
  "the API server's own log file names who impersonated, evicted and deleted a collection, and no one who only tried",
  async () => {
    const { start, kube, until, why, cli, sql, write, namespace, owners } = await newScene(servers);
    await start({ rules: [], watch: 'cm,pod' });
    const as = async (name, rules) => {
      const { token } = await kube.account(owners, name, rules);
      const { url, caFile } = servers.plane;
      return (method, path, body?, headers = {}) =>
        new Promise((done) =>
          request(
            url + path,
            {
              method,
              ca: readFileSync(caFile),
              headers: {
                authorization: `Bearer ${token}`,
                'content-type': 'application/json',
                'content-length': Buffer.byteLength(JSON.stringify(body) ?? ''),
                ...headers,
              },
            },
            (reply) => done(reply.resume().statusCode),
          ).end(JSON.stringify(body)),
        );
    };
    const ANYTHING = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
    const [alice, bob, eve] = [await as('alice', ANYTHING), await as('bob', ANYTHING), await as('eve', [])];
    const [plain, swept] = [
      await kube.create('ConfigMap', { namespace, name: 'plain' }),
      await kube.create('ConfigMap', { namespace, name: 'swept', labels: { old: 'yes' } }),
    ];
    const pod = await kube.create(
      'Pod',
      { namespace, name: 'pod' },
      { spec: { containers: [{ name: 'c', image: 'c' }] } },
    );
    for (const each of [plain, swept, pod]) await until(each, { state: 'alive' });

    expect([
      await eve('DELETE', pathOf(plain)),
      await bob('DELETE', pathOf(swept), { dryRun: ['All'] }),
      await alice('DELETE', `/api/v1/namespaces/${namespace}/configmaps?labelSelector=old%3Dyes`),
      await bob('DELETE', pathOf(plain), undefined, {
        'impersonate-user': `system:serviceaccount:${owners}:alice`,
      }),
      await bob('POST', `${pathOf(pod)}/eviction`, {
        apiVersion: servers.plane.minorVersion >= 22 ? 'policy/v1' : 'policy/v1beta1',
        kind: 'Eviction',
        metadata: { name: 'pod' },
      }),
    ]).toEqual([403, 200, 200, 200, 201]);
    for (const each of [plain, swept, pod])
      await until(each, { state: 'observed', actor: null, audited: false });

    await expect.poll(() => readFileSync(auditLog, 'utf8')).toContain('"subresource":"eviction"');
    const file = write('audit.log', `${readFileSync(auditLog, 'utf8')}not json\n`);
    const [first, second] = [
      await cli('ingest-audit', file, '-o', 'json'),
      await cli('ingest-audit', file, '-o', 'json'),
    ];
    expect([first.json.unreadable, second.json.recorded, second.json.duplicates]).toEqual([
      1,
      0,
      first.json.recorded,
    ]);
    const user = (name) => `system:serviceaccount:${owners}:${name}`;
    expect(await Promise.all([plain, swept, pod].map(async (each) => (await why(each)).actor))).toMatchObject(
      [
        { username: user('bob'), as: user('alice') },
        { username: user('alice'), verb: 'deletecollection' },
        { username: user('bob'), verb: 'evict' },
      ],
    );
    expect(
      (await cli('deletions', '--actor', ':bob', '-o', 'json')).json.items.map(({ name }) => name).sort(),
    ).toEqual(['plain', 'pod']);
    // SQL does not evaluate a selector, and must not blame the dry run in its place.
    expect(await sql('select name, actor, actor_as from audit_deletions order by name')).toEqual([
      { name: 'plain', actor: user('bob'), actor_as: user('alice') },
      { name: 'pod', actor: user('bob'), actor_as: null },
      { name: 'swept', actor: null, actor_as: null },
    ]);
  },
);

test("an auditor's role reads the views, through a rebuild, and nothing else", async () => {
  const { start, kube, until, cli, store, sql, trigger, downstream } = await newScene(servers);
  await start();
  const { psql } = await programsOf('postgres-client');
  await execute(psql, [store, '-X', '-v', 'ON_ERROR_STOP=1', '-f', 'examples/auditor-role.sql']);
  await sql("create user auditor password 'auditor' in role sexton_auditor");
  const asAuditor = (text, values?) => query(store.replace(/\/\/[^@]*@/, '//auditor:auditor@'), text, values);

  const owner = await trigger();
  const map = await downstream('routes', owner, {}, { data: { padding: 'x'.repeat(5000), colour: 'red' } });
  await until(map, { reason: 'trigger-alive' });
  await kube.patch(map, { data: { colour: 'blue' } });
  await kube.remove(owner);
  await until(map, { state: 'deleted' });
  await cli('rebuild');

  const ofMap = (columns, view) =>
    asAuditor(`select ${columns} from ${view} where uid = $1 order by position`, [map.metadata.uid]);
  expect(await ofMap('kind, name, state, by_sexton, rule, actor', 'audit_deletions')).toEqual([
    { kind: 'ConfigMap', name: 'routes', state: 'deleted', by_sexton: true, rule: 'orphans', actor: null },
  ]);
  await expect
    .poll(() => ofMap("deleted, body::json #>> '{data,colour}' as colour", 'audit_versions'))
    .toEqual([
      { deleted: false, colour: 'red' },
      { deleted: false, colour: 'blue' },
      { deleted: true, colour: 'blue' },
    ]);
  expect(await ofMap('controller, action, reason, rule, mode', 'audit_decisions')).toContainEqual({
    controller: 'cleanup',
    action: 'delete',
    reason: 'trigger-gone',
    rule: 'orphans',
    mode: 'Enforce',
  });
  for (const statement of ['select * from records', 'select * from objects', 'delete from audit_decisions'])
    await expect(asAuditor(statement)).rejects.toThrow('permission denied');
});

test.runIf(IS_FULL)(
  'a thread answers a long question from the embedded store, and its refusals keep their cause',
  async () => {
    const { start, kube, until, ask, namespace } = await newScene(servers, 'embedded');
    const sexton = await start({ rules: [], watch: 'cm' });
    const large = await kube.create(
      'ConfigMap',
      { namespace, name: 'large' },
      { data: { text: 'line\n'.repeat(50_000) } },
    );
    await until(large, { state: 'alive' });
    expect((await ask('history', { object: 'cm/large', namespace })).items).toMatchObject([
      { diffTruncated: true },
    ]);
    expect((await ask('history', { object: 'cm/never-was' })).error.code).toBe('not-found');
    expect((await sexton.stop()).code).toBe(0);
  },
);

test.runIf(IS_FULL)('a replay whose client has left gives up its place at once', async () => {
  const { start, launch, store, sql, ask } = await newScene(servers);
  await (await start({ rules: [] })).stop();
  const { url } = await launch({ roles: 'api', rules: [], watch: null, 'skip-lists': null });
  const blocker = new pg.Client(store);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query('begin; lock table records');

  const client = new AbortController();
  for (const _ of [1, 2]) fetch(`${url}/api/v1/replay`, { signal: client.signal }).catch(() => {});
  await expect
    .poll(() => sql("select from pg_locks where relation = 'records'::regclass and not granted"))
    .toHaveLength(2);
  // One that is admitted is refused for its input, before it reads anything.
  const another = async () => (await ask('replay', { expectHead: 'none' })).error.code;
  expect(await another()).toBe('busy');
  client.abort();
  await expect.poll(another).toBe('input');
});
