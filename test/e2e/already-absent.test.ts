import { expect, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { inParallel } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();

test('a genuine NotFound closes exactly that identity, is counted, and is not tried again', async () => {
  const scene = await newScene(servers);
  const sexton = await scene.start();
  const [trigger, other] = [await scene.trigger(), await scene.trigger('other')];
  const [gone, bystander] = [
    await scene.downstream('gone', trigger),
    await scene.downstream('bystander', other),
  ];
  await scene.until(bystander, ALIVE);
  // With the watch held back, only the reply can tell Sexton.
  const release = scene.proxy.holdWatches(/configmaps/);
  await scene.kube.remove(gone);
  await scene.kube.remove(trigger);

  const { evidence } = await scene.until(gone, { state: 'already-absent', reason: 'not-found' });
  expect(evidence.find(({ type }) => type === 'outcome')).toMatchObject({
    build: expect.stringMatching(/^\d+\.\d+\.\d+/),
    process: sexton.name,
  });
  expect(await scene.sql('select uid, closed_as from downstreams order by closed_as')).toEqual([
    { uid: gone.metadata.uid, closed_as: 'already-absent' },
    { uid: bystander.metadata.uid, closed_as: null },
  ]);

  release();
  await sexton.stop();
  await scene.start();
  await scene.kube.remove(other);
  await scene.until(bystander, DELETED);
  expect(scene.deletes()).toEqual(['gone', 'bystander']);
  expect(await scene.metrics()).toContain('sexton_outcomes_total{rule="orphans",outcome="already-absent"} 1');
});

test.runIf(IS_FULL)(
  'every other failure keeps the identity, stays visible, and converges once it is lifted',
  async () => {
    const named = (name, kind = 'configmaps') => ({ name, kind });
    const faults = {
      forbidden: ['forbidden', 403, statusBody(403, 'Forbidden')],
      conflict: ['contended', 409, statusBody(409, 'Conflict')],
      throttled: ['throttled', 429, 'Too many requests'],
      broken: ['server-error', 500, statusBody(500, 'InternalError', 'configmaps "broken" not found')],
      gateway: ['no-reply', 504, '<html>timeout</html>'],
      webhook: ['denied', 400, statusBody(400, '', 'admission webhook "no.example.com" denied the request')],
      'plain-404': ['not-served', 404, '404 page not found'],
      'unnamed-404': ['not-served', 404, statusBody(404, 'NotFound')],
      'other-name-404': ['not-served', 404, statusBody(404, 'NotFound', 'not found', named('another'))],
      'other-kind-404': [
        'not-served',
        404,
        statusBody(404, 'NotFound', 'not found', named('other-kind-404', 'namespaces')),
      ],
      'login-page': ['malformed', 200, '<html>Sign in</html>'],
    };
    const scene = await newScene(servers);
    await scene.start();
    const trigger = await scene.trigger();
    const cases = [];
    for (const [name, [reason, status, body]] of Object.entries(faults)) {
      const fault = scene.proxy.on(new RegExp(`^DELETE .*/${name}$`), ({ respond }) => respond(status, body));
      cases.push({ reason, fault, downstream: await scene.downstream(name, trigger) });
    }
    await scene.kube.remove(trigger);

    for (const { downstream, reason } of cases) await scene.until(downstream, { state: 'failing', reason });
    expect(await scene.sql('select distinct closed_as from downstreams')).toEqual([{ closed_as: null }]);

    for (const { fault } of cases) fault.lift();
    for (const { downstream } of cases) await scene.until(downstream, DELETED);
  },
);

test('a real refusal by RBAC is retried until the right is granted', async () => {
  const scene = await newScene(servers);
  const read = { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] };
  const { token, role } = await scene.kube.account(scene.owners, 'sexton', [read]);
  await scene.start({ token });
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);
  await scene.until(downstream, {
    state: 'failing',
    reason: 'forbidden',
    detail: expect.stringContaining('cannot delete'),
  });

  await scene.kube.patch(role, {
    rules: [read, { apiGroups: [''], resources: ['configmaps'], verbs: ['delete'] }],
  });
  await scene.until(downstream, DELETED);
});

test('a retry never comes before Retry-After', async () => {
  const scene = await newScene(servers);
  await scene.start();
  scene.proxy.on(/^DELETE/, ({ respond }) => respond(429, 'Too many requests', { 'Retry-After': '4' }), 1);
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);

  await scene.until(downstream, DELETED);
  const [first, second] = scene.proxy.seen(/^DELETE/);
  expect(second.atMs - first.atMs).toBeGreaterThanOrEqual(4000);
});

test.runIf(IS_FULL)('--qps spaces the requests out', async () => {
  const scene = await newScene(servers);
  await scene.start({ qps: 4 });
  const trigger = await scene.trigger();
  const downstreams = await inParallel(12, (index) => scene.downstream(`d${index}`, trigger));
  for (const downstream of downstreams) await scene.until(downstream, ALIVE);
  const startedMs = Date.now();
  await scene.kube.remove(trigger);

  await expect.poll(scene.deletes).toHaveLength(12);
  expect(scene.proxy.seen(/^DELETE/).at(-1).atMs - startedMs).toBeGreaterThanOrEqual(11 * 250);
});

test('a reply that is lost leaves the deletion presumed, not claimed', async () => {
  const scene = await newScene(servers);
  await scene.start();
  scene.proxy.on(/^DELETE/, ({ swallow, drop }) => swallow().then(drop), 1);
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);
  await scene.until(downstream, { state: 'presumed-deleted' });
});
