import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FINALIZER } from '@sexton/model';
import { freePort } from '@sexton/sandbox';
import { expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { pathOf } from '../support/kube.ts';
import { newScene, useServers } from '../support/scene.ts';
import { spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const EXAMPLES = resolve('examples/controllers');

/** The example's own stand-in for a DNS provider. */
async function startDns(home) {
  const port = await freePort();
  const service = spawnSexton(home, [], {
    script: join(EXAMPLES, 'website/dns-service.mjs'),
    env: { PORT: port },
  });
  onTestFinished(() => service.stop('SIGKILL'));
  const url = `http://127.0.0.1:${port}`;
  const records = () => fetch(`${url}/records`).then((response) => response.json());
  await expect.poll(records).toEqual([]);
  return { url, records };
}

test('the Website operator runs on two workers with the rights that rbac prints, and new code is tried on its history', async () => {
  const { kube, home, namespace, owners, cli, launch, until, ask, write, sql, untilHealthy } =
    await newScene(servers);
  const dns = await startDns(home);
  cpSync(join(EXAMPLES, 'website'), home, { recursive: true });
  await kube.define(parse(readFileSync(join(home, 'crd.yaml'), 'utf8')));

  const { token } = await kube.account(owners, 'sexton', []);
  const granted = await cli(
    'rbac',
    '--kubeconfig',
    servers.plane.kubeconfig,
    '--controller',
    'website.ts',
    '--watch',
    'sa',
    '--service-account',
    `${owners}/sexton`,
  );
  for (const manifest of parseAllDocuments(granted.stdout)) await kube.apply(manifest.toJS());
  const common = { rules: [], token, env: { DNS_API: dns.url }, controller: 'website.ts' };
  const first = await launch({ ...common, roles: 'watcher,planner,api' });
  for (const _ of [1, 2])
    await launch({ ...common, roles: 'worker', watch: null, 'skip-lists': null, listen: null });
  await untilHealthy();

  const spec = { host: 'shop.example.com', image: 'nginx', replicas: 2 };
  const site = await kube.apply({
    apiVersion: 'example.com/v1',
    kind: 'Website',
    metadata: { namespace, name: 'shop' },
    spec,
  });
  const untilStatus = (status) =>
    expect.poll(async () => (await kube.send('GET', pathOf(site))).status).toMatchObject(status);
  await untilStatus({ url: 'http://shop.example.com', ready: false, observedGeneration: 1 });
  const deployment = await kube.find('Deployment', namespace, 'shop');
  await kube.send('PATCH', `${pathOf(deployment)}/status`, { status: { replicas: 2, readyReplicas: 2 } });
  await untilStatus({ ready: true });
  await kube.patch(site, { spec: { host: 'store.example.com' } });
  await untilStatus({ url: 'http://store.example.com', observedGeneration: 2 });
  const [record, ...others] = await dns.records();
  expect([record.host, others]).toEqual(['store.example.com', []]);
  const versions = JSON.stringify(await sql('select body from audit_versions'));
  expect(versions).toContain('editCode');
  expect(versions + JSON.stringify(await sql('select data from records'))).not.toContain(record.editCode);

  // The log replays with the code that ran, and not with other code. The backtest says how they differ.
  const source = readFileSync(join(home, 'website.ts'), 'utf8');
  write(
    'next.ts',
    source
      .replace(/kind: 'Service',\s+metadata: \{ name \}/, "kind: 'Service', metadata: { name: 'web' }")
      .replace("name: 'web', image", "name: 'app', image"),
  );
  expect(await cli('replay')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Not checked: \d+ runs of the controller website/),
  });
  expect(await cli('replay', '--controller', 'website.ts', '-o', 'json')).toMatchObject({
    code: 0,
    json: { unchecked: [] },
  });
  expect(await cli('replay', '--controller', 'next.ts')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('the code returns something else'),
  });
  expect((await cli('backtest', '--controller', 'website.ts')).stdout).toContain(
    'It would have done nothing differently.',
  );
  const { stdout: diff } = await cli('backtest', '--controller', 'next.ts');
  expect(diff).toContain('It would have deleted 1, changed 1, created 1.');
  expect(diff).toMatch(
    new RegExp(`delete Service ${namespace}/shop[\\s\\S]*\\n {2}- +name: web\\n {2}\\+ +name: app`),
  );

  // Started without the controller, Sexton holds what it made, even for a Website that is deleted.
  await first.stop();
  const without = await launch({ ...common, controller: null, roles: 'watcher,planner,api' });
  await until(site, { detail: expect.stringContaining('started without this controller') });
  await kube.remove(site);
  await until(deployment, { state: 'held', reason: 'rule-missing' });
  expect([await kube.exists(site), (await dns.records()).length]).toEqual([true, 1]);

  // Cleanup goes by the inventory, whatever the code now returns.
  await without.stop();
  await launch({ ...common, controller: 'next.ts', roles: 'watcher,planner,api' });
  await expect.poll(() => kube.exists(site)).toBe(false);
  expect([
    await dns.records(),
    await kube.find('Service', namespace, 'shop'),
    await kube.exists(deployment),
  ]).toEqual([[], undefined, false]);
  const [removal] = (await ask('deletions', { kind: 'externalresource' })).items;
  const { stdout: story } = await cli('why', removal.uid);
  expect(story).toMatch(
    /was deleted by Sexton under the controller website[\s\S]*Call dns-record\.create[\s\S]*Call dns-record\.remove/,
  );
  expect(await cli('restore', removal.uid)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('outside the cluster'),
  });
  expect(JSON.stringify(await sql('select * from audit_deletions'))).toContain(removal.uid);
});

test.runIf(IS_FULL)(
  'a resource whose create was never answered is removed, though its Namespace was forced out while Sexton was down',
  async () => {
    const { kube, home, start, until, write, proxy, ask } = await newScene(servers, 'embedded');
    const teams = join(home, 'teams');
    const example = readFileSync(join(EXAMPLES, 'team-storage.ts'), 'utf8');
    expect(example.split('\n').length).toBeLessThan(40);
    const options = { rules: [], watch: 'ns', env: { TEAM_STORAGE: teams } };
    const team = (name) => kube.create('Namespace', { name, labels: { tier: 'team' } });
    const folders = () => (existsSync(teams) ? readdirSync(teams).map((name) => name.split('-')[0]) : []);

    // One is deleted just as its finalizer is added. For the next, Sexton dies between the call and its outcome.
    const dying = write(
      'dying.ts',
      example.replace('return { path };', "process.kill(process.pid, 'SIGKILL');"),
    );
    const sexton = await start({ ...options, controller: dying });
    const race = proxy.on(
      /^PATCH/,
      ({ forward }) => kube.send('DELETE', '/api/v1/namespaces/doomed').then(() => forward()),
      1,
    );
    await until(await team('doomed'), { state: 'terminating', writes: [] });
    expect([race.hits, folders()]).toEqual([1, []]);
    const unlucky = await team('unlucky');
    await sexton.exited;
    expect([folders(), (await kube.find('Namespace', '', 'unlucky')).metadata.finalizers]).toEqual([
      ['unlucky'],
      [FINALIZER],
    ]);
    await kube.remove(unlucky);
    const stripped = await kube.patch(unlucky, { metadata: { finalizers: null } });
    await kube.send('PUT', `${pathOf(unlucky)}/finalize`, { ...stripped, spec: {} });
    expect(await kube.exists(unlucky)).toBe(false);

    await start({ ...options, controller: join(EXAMPLES, 'team-storage.ts') });
    await team('lucky');
    await expect
      .poll(async () => (await kube.find('ConfigMap', 'lucky', 'storage'))?.data.path)
      .toContain('teams/lucky-');
    await expect.poll(folders).toEqual(['lucky']);
    await expect
      .poll(async () => (await ask('deletions', { kind: 'externalresource' })).items)
      .toMatchObject([{ state: 'deleted', reason: 'trigger-gone' }]);
  },
);
