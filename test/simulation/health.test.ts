import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { family } from './cleanup/workload.ts';
import { World } from './world.ts';

const storeOn = (database) => new MemoryStore({ build: 'test', process: 'test' }, undefined, database);

test('the background pass makes a decision that was missed, and status fails until a pass is clean', async () => {
  const world = new World(3, { isCalm: true });
  world.rules.length = 1;
  world.start(['watcher', 'planner', 'worker']);
  family(world, 'a');
  await world.timeline.advance(3000);
  const [uid] = world.database.tables.partitions('verdicts').keys();
  world.database.tables.set('verdicts', uid, []);
  const problems = async () =>
    (await queriesOn(storeOn(world.database), world.timeline).status()).problems.map(({ code }) => code);

  await world.timeline.advance(15_000);
  expect([await problems(), world.database.tables.rows('verdicts', uid).length]).toEqual([
    ['missed-decisions'],
    1,
  ]);
  await world.timeline.advance(130_000);
  expect(await problems()).toEqual([]);
});

test('a planner that holds its lease and does nothing fails status', async () => {
  const world = new World(4, { isCalm: true });
  world.start(['watcher', 'worker']);
  const planner = world.start(['planner']);
  await world.timeline.advance(3000);
  planner.clock.isDead = true;
  await world.timeline.advance(91_000);
  expect((await queriesOn(storeOn(world.database), world.timeline).status()).problems).toMatchObject([
    { code: 'planner-stalled' },
  ]);
});

test.each([
  ['killed', (leader) => leader.kill()],
  ['frozen', (leader) => leader.freeze(60_000)],
])('a standby leads within 15 simulated seconds of the leader being %s', async (_, fail) => {
  for (let seed = 0; seed < 10; seed += 1) {
    const world = new World(seed, { isCalm: true });
    const leader = world.start(['watcher', 'planner']);
    await world.timeline.advance(1000);
    world.start(['watcher', 'planner']);
    await world.timeline.advance(2000);
    fail(leader);
    await world.timeline.advance(15_000);
    expect(
      ['watcher', 'planner'].map((role) => world.database.tables.rows('leaders', role)[0].process),
    ).toEqual(['process-2', 'process-2']);
  }
});

test('a kind that was forbidden for an hour is live within 30 simulated seconds of the grant', async () => {
  const world = new World(5, { isCalm: true });
  world.weather.forbidden.add('ServiceAccount');
  world.start(['watcher']);
  const state = () =>
    world.database.tables.rows('coverage', '').find(({ kind }) => kind === 'ServiceAccount').state;
  await world.timeline.advance(3_600_000);
  expect(state()).toBe('blind');
  world.weather.forbidden.clear();
  await world.timeline.advance(30_000);
  expect(state()).toBe('live');
});

test('once the watcher is dead nothing is deleted, until another leads', async () => {
  const world = new World(6, { isCalm: true, grace: '8s' });
  const watcher = world.start(['watcher']);
  world.start(['planner', 'worker']);
  const removeTrigger = family(world, 'a');
  await world.timeline.advance(2000);
  removeTrigger();
  await world.timeline.advance(2000);
  watcher.kill();
  await world.timeline.advance(60_000);
  expect(world.deletedBySexton.size).toBe(0);
  world.start(['watcher']);
  await world.timeline.advance(5000);
  expect(world.deletedBySexton.size).toBe(1);
});

test('a view whose watches are always cut before their time limit is kept current by lists', async () => {
  const world = new World(7, { isCalm: true });
  world.config.watchTimeoutMs = 240_000;
  world.start(['watcher', 'planner']);
  for (let cuts = 0; cuts < 45; cuts += 1) {
    await world.timeline.advance(15_000);
    world.server.restart();
  }
  await world.timeline.advance(5000);
  expect((await queriesOn(storeOn(world.database), world.timeline).status()).problems).toEqual([]);
});

test('a restored cluster that gives a kept object the version that Sexton knew does not get it deleted', async () => {
  const world = new World(8, { isCalm: true });
  const { server, timeline } = world;
  const first = world.start(['watcher', 'planner', 'worker']);
  const removeTrigger = family(world, 'a');
  const snapshot = server.snapshot();
  const annotate = (more) => {
    const [object] = server.all('ConfigMap');
    return server.update(object, { annotations: { ...object.metadata.annotations, ...more } }).metadata
      .resourceVersion;
  };
  const known = annotate({ touched: 'yes' });
  await timeline.advance(2000);
  first.kill();

  server.restore(snapshot);
  expect(annotate({ 'sexton.dev/keep': 'true' })).toBe(known);
  removeTrigger();
  world.start(['watcher', 'planner', 'worker']);
  await timeline.advance(20_000);
  expect([...world.database.tables.partitions('deletions').values()].flat()).toContainEqual(
    expect.objectContaining({ name: 'a0', reason: 'keep' }),
  );
  expect(server.all('ConfigMap')).toHaveLength(1);
});
