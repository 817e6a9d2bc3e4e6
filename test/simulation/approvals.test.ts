import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { controlsFor } from '../../services/api/src/access/restrict-controls.ts';
import { Rights } from '../../services/api/src/access/rights.ts';
import { family } from './cleanup/workload.ts';
import { World } from './world.ts';

/** A rule with a budget of `max` that a wave has tripped. */
async function tripped(size, max = 3) {
  const world = new World(1, { isCalm: true, budget: { max, per: '1m' } });
  world.rules.length = 1;
  world.start(['watcher', 'planner', 'worker']);
  const orphan = async (name, count) => {
    const remove = family(world, name, count);
    await world.timeline.advance(2000);
    remove();
    await world.timeline.advance(5000);
  };
  await orphan('a', size);
  const answers = queriesOn(new MemoryStore({}, world.timeline, world.database), world.timeline);
  const left = () => world.server.all('ConfigMap').map(({ metadata }) => metadata.name);
  return { world, orphan, left, answers, controls: world.operator.controls };
}

test('a wave that takes the planner several steps trips its rule before the first deletion', async () => {
  const { world, left } = await tripped(1100, 600);
  expect([left().length, world.violations]).toEqual([1100, []]);
});

test('an approval leaves out what came later, and what changed after it was shown', async () => {
  const { world, orphan, left, answers, controls } = await tripped(4);
  const proposal = await controls.propose({ rule: 'orphans' });
  await orphan('late', 1);
  const changed = world.server.get('ConfigMap', 'apps', 'a0');
  world.server.update(changed, { labels: { 'sexton.dev/keep': 'true' } });
  await world.timeline.advance(2000);

  expect(await controls.approve(proposal, 'me')).toMatchObject({
    skipped: [{ uid: changed.metadata.uid }],
    resets: ['orphans'],
  });
  await world.timeline.advance(120_000);
  expect(left()).toEqual(['a0', 'late0']);
  expect((await answers.status()).notices).toMatchObject([
    { code: 'budget', message: expect.stringContaining('1 object ') },
  ]);
  expect((await answers.replay({})).mismatches).toEqual([]);
});

/** The controls of someone who may do anything to ConfigMaps in one namespace, and pause. */
function tenantOf(world, namespace) {
  const allows = async (right) => right.namespace === namespace || right.resource === 'pauses';
  const present = async (name) => ({ name, uid: name, createdAt: '2000-01-01T00:00:00.000Z' });
  return controlsFor(
    new Rights('tenant', world.operator.store, { allows, namespace: present }),
    world.operator.controls,
    world.operator.store,
  );
}

async function addDependent(world, kind, name) {
  const { uid } = world.server.get('ConfigMap', 'apps', 'a0').metadata;
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'a0', uid }];
  world.server.create(kind, { namespace: 'apps', name, annotations: {}, labels: {}, ownerReferences });
  await world.timeline.advance(2000);
  return uid;
}

test.each([
  ['an administrator', (world) => world.operator.controls, (item) => item],
  ['someone from whom the radius is withheld', (world) => tenantOf(world, 'apps'), (item) => item],
  [
    'a client that sends no radius back',
    (world) => world.operator.controls,
    ({ uid, rule, decision }) => ({ uid, rule, decision }),
  ],
])('an approval by %s leaves out what would now take more with it', async (_, controlsOf, sent) => {
  const { world, left } = await tripped(4);
  const controls = controlsOf(world);
  const { items } = await controls.propose({ rule: 'orphans' });
  const uid = await addDependent(world, 'ConfigMap', 'leaf');

  expect((await controls.approve({ items: items.map(sent), resets: [] }, 'me')).skipped).toMatchObject([
    { uid },
  ]);
  await world.timeline.advance(120_000);
  expect(left()).toEqual(['a0', 'leaf']);

  const again = await controls.propose({ uids: [uid] });
  expect((await controls.approve(again, 'me')).approved).toMatchObject([{ uid }]);
});

test('an approval leaves out what would take as many objects with it, but of another kind', async () => {
  const { world, controls } = await tripped(4);
  await addDependent(world, 'ConfigMap', 'leaf');
  const proposal = await controls.propose({ rule: 'orphans' });
  world.server.delete('ConfigMap', 'apps', 'leaf');
  const uid = await addDependent(world, 'ServiceAccount', 'key');
  expect((await controls.approve(proposal, 'me')).skipped).toMatchObject([{ uid }]);
});

test('approving by uid resets the rule only with the last that it holds', async () => {
  const { controls } = await tripped(4);
  const uids = (await controls.propose({ rule: 'orphans' })).items.map(({ uid }) => uid);
  expect((await controls.propose({ uids: uids.slice(1) })).resets).toEqual([]);
  expect((await controls.propose({ uids })).resets).toEqual(['orphans']);
});

test('a tripped rule whose wave has gone by other means can still be reset', async () => {
  const { world, orphan, left, controls } = await tripped(4);
  for (const name of left()) world.server.delete('ConfigMap', 'apps', name);
  await world.timeline.advance(2000);
  await controls.approve(await controls.propose({ rule: 'orphans' }), 'me');
  await orphan('b', 3);
  expect(left()).toEqual([]);
});

test('a pause names the request that it could not wait out', async () => {
  const { world, controls } = await tripped(4);
  const [process] = world.processes;
  world.deletionListeners.add(() => process.freeze(60_000));
  await controls.approve(await controls.propose({ rule: 'orphans' }), 'me');
  await world.timeline.advance(2000);
  const pausing = controls.pause(null, 'me');
  const pausingFromElsewhere = tenantOf(world, 'elsewhere').pause(null, 'tenant');
  await world.timeline.advance(11_000);
  expect((await pausing).openAttempts[0]).toMatchObject({
    kind: 'ConfigMap',
    rule: 'orphans',
    process: 'process-1',
  });
  expect(await pausingFromElsewhere).toMatchObject({ openAttempts: [], hasHiddenAttempts: true });
});
