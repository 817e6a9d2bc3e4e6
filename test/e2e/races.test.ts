import { expect, test } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { ALIVE, DELETED, newScene, rolesIn, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();

/** A running Sexton that knows of one trigger and its downstream. */
async function linkedPair(options?, metadata?) {
  const scene = await newScene(servers);
  const sexton = await scene.start(options);
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger, metadata);
  await scene.until(downstream, ALIVE);
  return { ...scene, sexton, trigger, downstream, another: scene.downstream, anotherTrigger: scene.trigger };
}

test('a downstream that is seen before its living trigger is left alone', async () => {
  const scene = await newScene(servers);
  await scene.start();
  scene.proxy.holdWatches(/serviceaccounts/);
  const downstream = await scene.downstream('early', await scene.trigger());

  expect(rolesIn(await scene.until(downstream, ALIVE))).toContain('read');
  expect(scene.deletes()).toEqual([]);
  expect((await scene.ask('deletions')).items).toEqual([]);
});

test('a target that is replaced under its name between decision and delete survives', async () => {
  const { kube, proxy, until, trigger, downstream, namespace, deletes } = await linkedPair();
  let replacement: object;
  proxy.holdWatches(/configmaps/);
  proxy.on(
    /^DELETE/,
    async ({ forward }) => {
      await kube.remove(downstream);
      replacement = await kube.create('ConfigMap', { namespace, name: 'routes' });
      await forward();
    },
    1,
  );
  await kube.remove(trigger);

  await until(downstream, { state: 'already-absent' });
  expect(await kube.exists(replacement)).toBe(true);
  expect(deletes()).toEqual(['routes']);
});

test('a target that gains a keep mark between decision and delete survives', async () => {
  const { kube, proxy, until, trigger, downstream, deletes } = await linkedPair();
  proxy.holdWatches(/configmaps/);
  proxy.on(
    /^DELETE/,
    ({ forward }) => kube.annotate(downstream, { 'sexton.dev/keep': 'true' }).then(() => forward()),
    1,
  );
  await kube.remove(trigger);

  await until(downstream, { state: 'held', reason: 'keep' });
  expect(await kube.exists(downstream)).toBe(true);
  expect(deletes()).toEqual(['routes']);
});

test.runIf(IS_FULL)(
  'a target that changes five times a second is still deleted, each time on a decision for that version',
  async () => {
    const { kube, proxy, until, sql, trigger, downstream } = await linkedPair();
    let count = 0;
    const touch = () => kube.annotate(downstream, { count: String(count++) }).catch(() => {});
    const churn = setInterval(touch, 200);
    proxy.on(/^DELETE/, ({ forward }) => touch().then(() => forward()), 3);
    await kube.remove(trigger);
    await until(downstream, DELETED).finally(() => clearInterval(churn));

    const sent = proxy.seen(/^DELETE/).map(({ body }) => JSON.parse(body).preconditions.resourceVersion);
    const decided = await sql(`
    select decision.data #>> '{target,resourceVersion}' as version
    from records attempt join records decision on decision.position = (attempt.data ->> 'decision')::bigint
    where attempt.type = 'attempt' order by attempt.position`);
    expect(new Set(sent).size).toBeGreaterThanOrEqual(4);
    expect(decided.map(({ version }) => version)).toEqual(sent);
  },
);

test('a trigger that is back under its name holds the downstream, even before the watch says so', async () => {
  const { kube, proxy, until, trigger, downstream, anotherTrigger, deletes } = await linkedPair();
  proxy.on(
    /^GET .*serviceaccounts\/owner$/,
    async ({ forward }) => {
      proxy.holdWatches(/serviceaccounts/);
      await anotherTrigger();
      await forward();
    },
    1,
  );
  await kube.remove(trigger);

  await until(downstream, { state: 'held', reason: 'trigger-replaced' });
  expect(deletes()).toEqual([]);
});

test('nothing is deleted while the confirming read fails', async () => {
  const { kube, proxy, until, trigger, downstream, deletes } = await linkedPair();
  const fault = proxy.on(/^GET .*serviceaccounts\/owner$/, ({ respond }) =>
    respond(404, statusBody(404, 'NotFound')),
  );
  await kube.remove(trigger);
  await until(downstream, { state: 'held', reason: 'trigger-unreadable' });
  expect(deletes()).toEqual([]);

  fault.lift();
  await until(downstream, DELETED);
});

test.runIf(IS_FULL)(
  'work that was owed under a rule is withdrawn when Sexton comes back without the rule',
  async () => {
    const { kube, proxy, until, start, sexton, trigger, downstream } = await linkedPair();
    const fault = proxy.on(/^DELETE/, ({ respond }) => respond(503, 'Not now'));
    await kube.remove(trigger);
    await until(downstream, { state: 'failing' });
    await sexton.stop();
    fault.lift();

    await start({ rules: [] });
    await until(downstream, { state: 'withdrawn', reason: 'rule-removed' });
    expect(await kube.exists(downstream)).toBe(true);
  },
);

test("another controller's finalizer is named, and never forced", async () => {
  const { kube, proxy, until, trigger, downstream } = await linkedPair(
    {},
    { finalizers: ['example.com/backup'] },
  );
  await kube.remove(trigger);
  await until(downstream, {
    state: 'terminating',
    rule: 'orphans',
    detail: expect.stringContaining('example.com/backup'),
  });

  await kube.patch(downstream, { metadata: { finalizers: null } });
  await until(downstream, DELETED);
  expect(proxy.seen(/^(?!GET)/)).toHaveLength(1);
});
