import { answersFrom } from '@sexton/audit';
import { MemoryStore } from '@sexton/store';
import { expect, test } from 'vitest';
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
  const answers = answersFrom(new MemoryStore({}, world.timeline, world.database), world.timeline);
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

test('an approval leaves out what would now take more with it than was shown', async () => {
  const { world, left, controls } = await tripped(4);
  const proposal = await controls.propose({ rule: 'orphans' });
  const { name, uid } = world.server.get('ConfigMap', 'apps', 'a0').metadata;
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name, uid }];
  world.server.create('ConfigMap', {
    namespace: 'apps',
    name: 'leaf',
    annotations: {},
    labels: {},
    ownerReferences,
  });
  await world.timeline.advance(2000);

  expect((await controls.approve(proposal, 'me')).skipped).toMatchObject([{ uid }]);
  await world.timeline.advance(120_000);
  expect(left()).toEqual(['a0', 'leaf']);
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
  await world.timeline.advance(11_000);
  expect((await pausing).openAttempts[0]).toMatchObject({
    kind: 'ConfigMap',
    rule: 'orphans',
    process: 'process-1',
  });
});
