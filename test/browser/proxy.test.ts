import { freePort } from '@sexton/sandbox';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { blocksOf } from '../support/manual.ts';
import { startNginx } from '../support/nginx.ts';
import { newScene, useServers } from '../support/scene.ts';

const servers = useServers();
const openTab = useBrowser();

/** Sexton as it runs in production: separate processes on PostgreSQL, and the API behind a proxy with TLS. */
async function deploy(rulesOf) {
  const scene = await newScene(servers);
  const listen = `127.0.0.1:${await freePort()}`;
  const rules = rulesOf(scene.rule);
  const startApi = () =>
    scene.launch({ roles: 'api', listen, auth: 'kubernetes', 'base-path': '/kept', rules: [] });
  const [api] = await Promise.all([startApi(), scene.launch({ roles: 'watcher,planner,worker', rules })]);
  const documented = blocksOf('docs/console.md').find(({ language }) => language === 'nginx');
  // The manual's location takes the path off. The other passes it on, as an Ingress does.
  const origin = await startNginx(`${documented.text.replace('127.0.0.1:7171', listen)}
    location /kept { proxy_pass http://${listen}; }`);
  const tab = await openTab(origin, {
    ignoreHTTPSErrors: true,
    expected: /status of (40[134]|50[23])|net::ERR_/,
  });
  const signIn = async (path, token) => {
    await tab.page.goto(path);
    await tab.page.getByLabel('Token').fill(token);
    await tab.page.keyboard.press('Enter');
  };
  return { ...scene, ...tab, api, startApi, signIn };
}

test('under a path, the console follows the stream, and comes through outages with no reload', async () => {
  const { api, startApi, signIn, page, see, link, button, kube, proxy, namespace, ...scene } = await deploy(
    (rule) => [rule()],
  );
  const paths = [];
  page.on('request', (request) => paths.push(new URL(request.url()).pathname));
  await signIn('/sexton/why/cm/never-was', servers.plane.token);
  await see('The log has no ConfigMap named "never-was".');
  await link('Deletions').click();
  await link('Recording').waitFor();
  await kube.remove(await kube.create('ConfigMap', { namespace, name: 'followed' }));
  await link('followed').waitFor();
  // If the proxy held the stream back, this would never come, and the page would have been asking at intervals.
  const firstEvent = await page.evaluate(async (token) => {
    const { body } = await fetch('api/v1/events?only=head', {
      headers: { Authorization: `Bearer ${token}` },
    });
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    return reader.read().finally(() => reader.cancel());
  }, servers.plane.token);
  expect([firstEvent.value, paths.filter((path) => path === '/sexton/api/v1/events').length > 1]).toEqual([
    expect.stringContaining('event: head'),
    true,
  ]);

  await link('Rules').click();
  await see('1 valid rule.');
  await api.stop();
  await link('Disconnected').waitFor();
  await scene.rewrite('kind: CleanupRul');
  await see('Sexton does not answer. Check that it is running');
  const restarted = await startApi();
  await see('Line 1');

  await restarted.stop();
  await link('Held').click();
  await see('This page will open when Sexton answers again.');
  await startApi();
  await see('Nothing is held.');
  await button('Pause all writes…').waitFor();
  expect(paths.filter((path) => !path.startsWith('/sexton/'))).toEqual([]);

  proxy.on(/^GET/, ({ drop }) => drop());
  proxy.cutWatches();
  await page.getByRole('link', { name: 'No kind in view' }).waitFor();
});

test('a reader of one namespace is told what they may not see or do, and who they are', async () => {
  const { signIn, page, see, link, kube, namespace, owners, ...scene } = await deploy((rule) => [
    rule({
      budget: { max: 1, per: '1h' },
      match: { kinds: ['cm'], condition: "object.metadata.name != 'rehearsal'" },
    }),
    rule({ mode: 'DryRun' }, 'rehearsed'),
  ]);
  const reads = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }];
  const { token } = await kube.account(owners, 'reader', reads, namespace);
  const owner = await scene.trigger();
  const keep = { annotations: { 'sexton.dev/keep': 'true' } };
  const made = [
    await scene.downstream('a', owner),
    await scene.downstream('b', owner),
    await scene.downstream('kept', owner, keep),
    await scene.downstream('rehearsal', owner, keep),
  ];
  const decided = () =>
    scene.sql("select from verdicts where reason = 'trigger-alive' and rule = 'rehearsed'");
  await expect.poll(decided).toHaveLength(made.length);
  await kube.remove(owner);

  await signIn('/kept', token);
  await see('You may not see the rules.');
  await see(`Signed in as ${owners}:reader`);
  await scene.expectAccessible();
  await link(/^Held \d/).click();
  await see('You may not approve these 2');
  await see('No approval can release this one');
  await see('This rule is not enforced');
  await see('You may not pause Sexton.');
  await link('Held 3').waitFor();
  expect(await page.getByRole('main').getByRole('alert').count()).toBe(0);
  await scene.expectAccessible();
  await link('Rules').click();
  await see('You may not see the rules.');
  await see('You may not run a backtest.');
  expect(await page.getByText('There is no rule').count()).toBe(0);
  await scene.expectAccessible();
});
