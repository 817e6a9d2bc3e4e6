import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openEvents } from '../support/events.ts';
import { statusBody } from '../support/fault-proxy.ts';
import { ownedBy, pathOf } from '../support/kube.ts';
import { newScene, useServers } from '../support/scene.ts';

const servers = useServers();

const allow = (verbs, resources, group = '') => ({ apiGroups: [group], resources, verbs });

async function guarded(options) {
  const scene = await newScene(servers);
  const { url } = await scene.launch({ listen: '127.0.0.1:0', auth: 'kubernetes', ...options(scene) });
  const as = (token) => async (route, body?) => {
    const headers = {
      ...(token && { Authorization: `Bearer ${token}` }),
      'Content-Type': 'application/json',
    };
    const reply = await fetch(`${url}/api/v1/${route}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    const text = await reply.text();
    return { status: reply.status, text, json: text.startsWith('{') ? JSON.parse(text) : undefined };
  };
  const admin = as(servers.plane.token);
  await expect.poll(async () => (await admin('status')).json.problems).toEqual([]);
  const until = ({ metadata }, expected) =>
    expect.poll(async () => (await admin(`why?object=${metadata.uid}`)).json).toMatchObject(expected);
  return { ...scene, url, as, admin, until };
}

test('a reader of one namespace learns nothing of another, on any route', async () => {
  const { kube, url, as, admin, until, cli, namespace, owners } = await guarded(({ rule }) => ({
    rules: [
      rule({
        match: { kinds: ['cm'] },
        when: {
          triggerGone: {
            from: 'Expression',
            kind: '"ServiceAccount"',
            namespace: 'object.metadata.namespace + "-owners"',
            name: 'has(object.data) ? "hid" + "den-trigger" : null',
          },
        },
      }),
    ],
  }));
  const { token } = await kube.account(namespace, 'reader', [allow(['get'], ['configmaps'])], namespace);
  const reader = as(token);
  const { text: streamed } = await openEvents(`${url}/api/v1/events`, { Authorization: `Bearer ${token}` });

  const trigger = await kube.create('ServiceAccount', { namespace: owners, name: 'hidden-trigger' });
  const hidden = [
    trigger,
    await kube.create('ConfigMap', { namespace: owners, name: 'mine' }),
    await kube.create('ConfigMap', { namespace: owners, name: 'hidden-map' }),
  ];
  const mine = await kube.create('ConfigMap', { namespace, name: 'mine' }, { data: { a: 'b' } });
  const held = await kube.create('ConfigMap', { namespace, name: 'held' }, { data: { a: 'b' } });
  hidden.push(
    await kube.create('ServiceAccount', {
      namespace,
      name: 'hidden-dependent',
      annotations: { 'sexton.dev/keep': 'true' },
      ...ownedBy(held),
    }),
  );
  await until(hidden.at(-1), { state: 'alive' });
  for (const each of [mine, held]) await until(each, { reason: 'trigger-alive' });
  const { position } = (await admin('status')).json;
  for (const each of hidden.slice(0, 3).reverse()) await kube.remove(each);
  await until(mine, { state: 'deleted' });
  await until(held, { reason: 'takes-protected' });
  await expect.poll(streamed).toContain('"state":"deleted"');

  const objects = ['cm/mine', 'cm/held'];
  const routes = [
    'status',
    'deletions',
    'deletions?limit=1',
    'deletions?causes=true',
    'timeline',
    'rules',
    'generated',
    'changes?status=true',
    'stuck?for=0s',
    ...objects.flatMap((object) =>
      ['why?', 'history?', 'family?', `tree?at=${position}&`].map((route) => `${route}object=${object}`),
    ),
    'restore?object=cm/mine&cascade=true',
  ];
  const leaks = new RegExp(['hidden-', owners, ...hidden.map(({ metadata }) => metadata.uid)].join('|'));
  for (const route of routes)
    expect(await reader(route), route).toMatchObject({ status: 200, text: expect.not.stringMatching(leaks) });
  expect((await reader('proposal', { rule: 'orphans' })).text).not.toMatch(leaks);
  expect(streamed()).not.toMatch(leaks);
  expect((await admin(`why?object=${mine.metadata.uid}`)).text).toMatch(leaks);
  expect((await reader('deletions')).json.items.map(({ name }) => name).sort()).toEqual(['held', 'mine']);
  const charted = (await reader('timeline')).json.slices.flatMap(({ counts }) => Object.keys(counts));
  expect([charted.sort(), (await reader('rules')).json.items]).toEqual([['deleted', 'held'], []]);
  expect((await cli('why', 'cm/mine', '--server', url, '--token', token)).stdout).toContain(
    'was deleted by Sexton under the rule orphans',
  );

  for (const route of ['why', 'history', 'tree', 'family', 'restore']) {
    const never = await reader(`${route}?object=cm/never-was`);
    for (const object of ['cm/hidden-map', `cm/mine&namespace=${owners}`, trigger.metadata.uid])
      expect(await reader(`${route}?object=${object}`)).toEqual(never);
  }
  expect(await reader('proposal', { uids: [trigger.metadata.uid] })).toEqual(
    await reader('proposal', { uids: ['never-was'] }),
  );
  const refused = [
    await reader('replay'),
    await reader('export'),
    await reader('deletions?actor=a&cascade=true'),
    await reader('backtest', { files: [] }),
    await reader('pause', {}),
    await reader('resume', {}),
    await reader('ingest-audit', { requests: [] }),
  ];
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 403));
  expect(await (await fetch(`${url}/metrics`)).text()).not.toMatch(leaks);
});

test('whoever is given a new Namespace of an old name learns nothing of the old one, even before the log has seen it', async () => {
  const { kube, proxy, url, as, admin, until, namespace, owners } = await guarded(() => ({
    rules: [],
    watch: 'cm',
  }));
  const earlier = await kube.create(
    'ConfigMap',
    { namespace, name: 'settings' },
    { data: { earlier: 'tenant' } },
  );
  await kube.remove(earlier);
  await until(earlier, { state: 'observed' });

  proxy.holdWatches(/^GET \/api\/v1\/namespaces\?/);
  // No controller is running, so the test finalizes the Namespace.
  const path = `/api/v1/namespaces/${namespace}`;
  await kube.send('PUT', `${path}/finalize`, {
    ...(await kube.send('DELETE', path)),
    spec: { finalizers: [] },
  });
  await kube.create('Namespace', { name: namespace });
  const { token } = await kube.account(owners, 'next', [allow(['get'], ['configmaps'])], namespace);
  const tenant = as(token);
  const { text: streamed } = await openEvents(`${url}/api/v1/events?after=0`, {
    Authorization: `Bearer ${token}`,
  });
  expect((await tenant('history?object=cm/settings')).status).toBe(404);

  // A creationTimestamp has whole seconds, and only the old Namespace's end could tell the two apart within one.
  await setTimeout(1000);
  const later = await kube.create('ConfigMap', { namespace, name: 'settings' });
  await kube.remove(later);
  await expect.poll(streamed).toContain(later.metadata.uid);
  expect(streamed()).not.toContain(earlier.metadata.uid);
  for (const route of ['deletions', 'why?object=cm/settings', 'history?object=cm/settings']) {
    const { text } = await tenant(route);
    expect([text.includes(later.metadata.uid), text.includes(earlier.metadata.uid)], route).toEqual([
      true,
      false,
    ]);
  }
  expect((await tenant('timeline')).json.slices).toMatchObject([{ counts: { observed: 1 } }]);
  expect((await admin(`history?object=${earlier.metadata.uid}`)).text).toContain('earlier: tenant');
});

test('approving takes the right to delete, pausing and exporting their own, and a failed review is a no', async () => {
  const { kube, proxy, as, admin, until, trigger, downstream, namespace, owners } = await guarded(
    ({ rule }) => ({ rules: [rule({ budget: { max: 1, per: '1h' } })] }),
  );
  const owner = await trigger();
  const wave = [await downstream('a', owner), await downstream('b', owner)];
  for (const each of wave) await until(each, { reason: 'trigger-alive' });
  await kube.remove(owner);
  for (const each of wave) await until(each, { reason: 'budget' });
  expect([(await as()('status')).status, (await as('no-such-token')('status')).status]).toEqual([401, 401]);

  const viewer = as((await kube.account(owners, 'viewer', [allow(['get'], ['*'], '*')])).token);
  const { items, resets } = (await admin('proposal', { rule: 'orphans' })).json;
  expect((await viewer('proposal', { rule: 'orphans' })).json).toMatchObject({
    items: [],
    resets: [],
    refused: [{ reason: 'forbidden' }, { reason: 'forbidden' }],
  });
  expect([
    (await viewer('approve', { items, resets: [] })).status,
    (await viewer('pause', {})).status,
    (await viewer('replay')).status,
  ]).toEqual([403, 403, 200]);

  const { account } = await kube.account(
    owners,
    'tenant',
    [allow(['get', 'delete'], ['configmaps'])],
    namespace,
  );
  const tenant = as(
    (await kube.send('POST', `${pathOf(account)}/token`, { spec: { audiences: ['sexton'] } })).status.token,
  );
  expect((await tenant('approve', { items, resets })).status).toBe(403);
  const shown = (await tenant('proposal', { rule: 'orphans' })).json.items;
  expect(shown).toMatchObject([{ blastRadius: null }, { blastRadius: null }]);
  const unseen = await kube.create('ServiceAccount', { namespace, name: 'unseen', ...ownedBy(wave[1]) });
  await until(unseen, { state: 'alive' });
  expect(
    (await tenant('approve', { items: shown, resets: [], username: 'someone-else' })).json,
  ).toMatchObject({
    approved: [{ uid: wave[0].metadata.uid }],
    skipped: [{ uid: wave[1].metadata.uid }],
  });
  await until(wave[0], {
    state: 'deleted',
    evidence: expect.arrayContaining([
      expect.objectContaining({ summary: expect.stringContaining(':tenant approved') }),
    ]),
  });

  const { token } = await kube.account(owners, 'operator', [
    allow(['update'], ['pauses'], 'sexton.dev'),
    allow(['get'], ['exports'], 'sexton.dev'),
  ]);
  expect([(await as(token)('pause', {})).json.pause.by.via, (await as(token)('export')).status]).toEqual([
    'token',
    200,
  ]);

  const late = as((await kube.account(owners, 'late', [allow(['*'], ['*'], '*')])).token);
  proxy.on(/subjectaccessreviews/, ({ respond }) => respond(500, statusBody(500, 'InternalError')));
  expect(await late('deletions')).toMatchObject({
    status: 503,
    text: expect.stringContaining('the answer is no'),
  });
});
