import { expect, test } from 'vitest';
import { family, startWave } from './cleanup/workload.ts';
import { World } from './world.ts';

async function running(grace = '0s', skipLists = []) {
  const world = new World(1, { isCalm: true, grace });
  world.config.protection = { ...world.config.protection, skipLists };
  world.rules.length = 1;
  world.start(['watcher', 'planner', 'worker']);
  await world.timeline.advance(3000);
  return world;
}

const reasonsIn = ({ database }) =>
  [...database.tables.partitions('deletions').values()]
    .flat()
    .flatMap(({ rule, reason }) => (rule ? reason : []));

test.each([20_000, 600_000])(
  'after an outage of %i ms, deletions wait for a kind that comes back late',
  async (outageMs) => {
    const world = await running();
    const { weather, timeline } = world;
    [weather.isPartitioned, weather.silencedAtMs] = [true, timeline.nowMs];
    weather.failing.add('LimitRange');
    startWave(world, 'LimitRange')();
    await timeline.advance(outageMs);
    weather.isPartitioned = false;
    await timeline.advance(18_000);
    weather.failing.clear();
    await timeline.advance(60_000);
    expect([world.violations, reasonsIn(world)]).toEqual([[], Array(4).fill('takes-protected')]);
  },
);

test.each([[[]], [['*']], [['LimitRange']]])(
  'after a restart, with --skip-lists %j, deletions wait for a kind whose watch is still behind',
  async (skipLists) => {
    const world = await running('0s', skipLists);
    const { weather, timeline } = world;
    world.replace(world.processes[0], (process) => process.kill());
    weather.silentKinds.add('LimitRange');
    startWave(world, 'LimitRange')();
    await timeline.advance(15_000);
    weather.silentKinds.clear();
    await timeline.advance(60_000);
    expect([world.violations, reasonsIn(world)]).toEqual([[], Array(4).fill('takes-protected')]);
  },
);

test('a kind that goes on failing by itself delays cleanup, and does not stop it', async () => {
  const world = await running();
  world.weather.failing.add('LimitRange');
  await world.timeline.advance(5000);
  family(world, 'a')();
  await world.timeline.advance(40_000);
  expect(world.deletedBySexton.size).toBe(1);
});

test('with the default grace period, the watcher hurries only for a deletion, and does not delay it', async () => {
  const world = await running('60s');
  const beats = () => world.records.filter(({ type }) => type === 'heartbeat').length;
  const removeTrigger = family(world, 'a');
  await world.timeline.advance(300_000);
  expect(beats()).toBeLessThanOrEqual(10);
  removeTrigger();
  await world.timeline.advance(60_500);
  expect(world.deletedBySexton.size).toBe(1);
  await world.timeline.advance(300_000);
  expect(beats()).toBeLessThanOrEqual(30);
});

test('a kind whose watch never runs dry does not hold deletions up', async () => {
  const world = await running();
  const { server, timeline } = world;
  const busy = server.create('LimitRange', { namespace: 'apps', name: 'busy', annotations: {} });
  const touch = () => server.update(busy, {}) && timeline.after(50, touch);
  touch();
  await timeline.advance(20_000);
  family(world, 'a')();
  await timeline.advance(2000);
  expect(world.deletedBySexton.size).toBe(1);
});
