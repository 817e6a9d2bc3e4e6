import { FINALIZER } from '@sexton/model';
import { beforeAll, expect, test } from 'vitest';
import { barrier } from '../support/fault-proxy.ts';
import { newGenerationScene, of } from '../support/generation-scene.ts';
import { inParallel } from '../support/kube.ts';
import { DELETED, useServers } from '../support/scene.ts';
import { startControllers } from '../support/servers.ts';
import { IS_FULL, sized } from '../support/size.ts';

const servers = useServers();
beforeAll(async () => (await startControllers(servers.plane)).stop);

const THEIRS = 'example.com/theirs';

test('a trigger that is deleted as its finalizer is added gets nothing, and one that vanishes later is cleaned up', async () => {
  const { start, kube, proxy, until, untilMade, untilGone, owners, ...scene } =
    await newGenerationScene(servers);
  const sexton = await start();
  // Whether the deletion is done or only begun when the patch arrives.
  for (const finalizers of [[], [THEIRS]]) {
    const created = barrier();
    const name = `doomed-${finalizers.length}`;
    const race = proxy.on(
      /^PATCH/,
      ({ forward }) => created.opened.then(() => kube.remove(doomed)).then(() => forward()),
      1,
    );
    const doomed = await kube.create('ServiceAccount', { namespace: owners, name, finalizers });
    created.open();
    await until(doomed, { state: finalizers.length > 0 ? 'terminating' : 'observed', writes: [] });
    expect([race.hits, (await scene.current(doomed))?.metadata.finalizers ?? []]).toEqual([1, finalizers]);
  }
  expect(proxy.seen(/^POST/)).toEqual([]);

  // The create lands, and Sexton dies before it hears so. The trigger is then forced out.
  const trigger = await scene.trigger('known');
  const known = await untilMade(trigger);
  proxy.on(/^POST/, ({ swallow }) => swallow().then(() => sexton.stop('SIGKILL')), 1);
  proxy.silenceWatches(/configmaps/);
  const [unlucky] = [await scene.trigger('unheard-of'), await sexton.exited];
  const unheardOf = await scene.madeFor(unlucky);
  for (const each of [trigger, unlucky])
    await kube.remove(await kube.patch(each, { metadata: { finalizers: null } }));

  await start();
  for (const each of [known, unheardOf]) {
    const why = await until(each, { ...DELETED, reason: 'trigger-gone', generatedBy: { rule: 'copies' } });
    expect(why.evidence.map(({ role }) => role)).toEqual(expect.arrayContaining(['creation', 'read']));
    await untilGone(each);
  }
  expect(proxy.seen(/^POST/)).toHaveLength(2);
});

test("a create's reply that comes after its object's end revives nothing, and the next trigger of that name gets its own", async () => {
  const { start, rule, template, kube, proxy, until, untilMade, untilGone, ask, namespace, ...scene } =
    await newGenerationScene(servers);
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ServiceAccount', name: of('name'), uid: of('uid') }];
  await start({
    rules: [
      rule({ match: { kinds: ['sa'], namespaces: [namespace] }, generate: [template({ ownerReferences })] }),
    ],
  });
  const createTrigger = () => kube.create('ServiceAccount', { namespace, name: 'owner' });

  const collected = [];
  for (let round = 0; round < 3; round += 1) {
    const answered = barrier();
    proxy.on(
      /^POST/,
      async ({ swallow, respond }) => {
        await kube.remove(
          await kube.patch(await kube.find('ServiceAccount', namespace, 'owner'), {
            metadata: { finalizers: null },
          }),
        );
        const reply = await swallow();
        collected.push(JSON.parse(reply));
        await until(collected.at(-1), { state: expect.stringMatching(/observed|already-absent|deleted/) });
        respond(201, reply);
        answered.open();
      },
      1,
    );
    await createTrigger();
    await answered.opened;
  }

  const made = await untilMade(await createTrigger());
  expect(made.metadata.ownerReferences).toMatchObject([{ uid: made.data.trigger }]);
  await expect
    .poll(() =>
      scene.sql("select count(*)::int from records where type = 'outcome' and data->>'slot' ~ '^[^#]'"),
    )
    .toEqual([{ count: 4 }]);
  expect(
    await scene.sql(
      "select uid from objects where kind = 'ConfigMap' and namespace = $1 and gone_at is null",
      [namespace],
    ),
  ).toEqual([{ uid: made.metadata.uid }]);
  expect(await scene.sql('select uid from generated where closed_as is null')).toEqual([
    { uid: made.metadata.uid },
  ]);
  expect(collected).toHaveLength(3);
});

test("when another controller edits the finalizers at the same moment, only Sexton's own entry changes", async () => {
  const { start, kube, proxy, untilMade, untilFinalizers, owners, ...scene } =
    await newGenerationScene(servers);
  const trigger = await kube.create('ServiceAccount', { namespace: owners, name: 'shared' });
  const overtake = (finalizers) =>
    proxy.on(
      /^PATCH/,
      ({ forward }) => kube.patch(trigger, { metadata: { finalizers } }).then(() => forward()),
      1,
    );

  overtake(['example.com/first', THEIRS]);
  await start();
  await untilMade(trigger);
  await untilFinalizers(trigger, ['example.com/first', THEIRS, FINALIZER]);

  // Sexton's entry moves up a place, just as Sexton comes to remove it.
  const race = overtake([FINALIZER, THEIRS]);
  await kube.remove(trigger);
  await untilFinalizers(trigger, [THEIRS]);
  expect([race.hits, await scene.madeFor(trigger)]).toEqual([1, undefined]);
});

const TRIGGERS = sized(1000);

test.runIf(IS_FULL)(
  `of ${TRIGGERS} triggers half are replaced while Sexton is killed again and again, and each ends with exactly its own`,
  async () => {
    const { start, spawn, kube, proxy, ask, namespace, owners } = await newGenerationScene(servers);
    const create = (index) => kube.create('ServiceAccount', { namespace: owners, name: `t${index}` });
    const list = async (where, plural) =>
      (await kube.send('GET', `/api/v1/namespaces/${where}/${plural}`)).items;
    const runUntil = async (pattern, nth) => {
      const sexton = spawn({ qps: 5000, 'log-level': 'warn' });
      const fault = proxy.on(pattern, ({ forward, swallow }) =>
        fault.hits === nth ? swallow().then(() => sexton.stop('SIGKILL')) : forward(),
      );
      await sexton.exited;
      fault.lift();
    };

    const first = await inParallel(TRIGGERS, create);
    await runUntil(/^POST/, TRIGGERS * 0.7);
    // Some wait for Sexton to release them, and some are forced out behind its back.
    const doomed = first.filter((_, index) => index % 2 === 0);
    await inParallel(doomed.length, async (index) => {
      await kube.remove(doomed[index]);
      if (index % 2 === 0 && (await kube.exists(doomed[index])))
        await kube.patch(doomed[index], { metadata: { finalizers: null } });
    });
    const recreateThoseGone = async () => {
      const taken = new Set((await list(owners, 'serviceaccounts')).map(({ metadata }) => metadata.name));
      const free = first.flatMap(({ metadata }, index) => (taken.has(metadata.name) ? [] : index));
      await inParallel(free.length, (index) => create(free[index]));
    };
    await recreateThoseGone();
    await runUntil(/^DELETE/, TRIGGERS / 10);
    await recreateThoseGone();

    await start({ qps: 5000 });
    const standing = async () => {
      await recreateThoseGone();
      const { downstreams, waitingCount } = (await ask('status')).generation;
      return { downstreams, waitingCount };
    };
    await expect
      .poll(standing, { interval: 1000, timeout: 240_000 })
      .toEqual({ downstreams: [{ rule: 'copies', state: 'in-place', count: TRIGGERS }], waitingCount: 0 });

    const [triggers, made] = [await list(owners, 'serviceaccounts'), await list(namespace, 'configmaps')];
    const dead = new Set(doomed.map(({ metadata }) => metadata.uid));
    expect(
      triggers.filter(
        ({ metadata }) =>
          !dead.has(metadata.uid) && !metadata.deletionTimestamp && metadata.finalizers.join() === FINALIZER,
      ),
    ).toHaveLength(TRIGGERS);
    expect(made.map(({ metadata, data }) => [metadata.name, data.trigger])).toEqual(
      triggers.map(({ metadata }) => [metadata.name, metadata.uid]),
    );
  },
);
