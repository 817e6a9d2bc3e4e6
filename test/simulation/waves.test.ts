import { decodeRecord, elapsedMs } from '@sexton/model';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { family } from './cleanup/workload.ts';
import { storeOn } from './forgery.ts';
import { World } from './world.ts';

/** Deletes the one trigger of some downstreams, and returns what was recorded until they had gone. */
async function wave(size, { qps = 50, prepare = (_world) => {} } = {}) {
  const world = new World(1, { isCalm: true });
  world.qps = qps;
  world.rules.length = 1;
  prepare(world);
  const removeTrigger = family(world, 'd', size);
  world.start(['watcher', 'planner', 'worker']);
  await world.timeline.advance(5000);
  const before = world.records.length;
  removeTrigger();
  await world.timeline.advance(10_000 + (1000 * size) / qps);
  expect([world.server.all('ConfigMap'), world.violations]).toEqual([[], []]);
  expect(await replay(storeOn(world.database))).toMatchObject({ mismatches: [] });
  const records = world.records.slice(before).map(decodeRecord);
  return (type) => records.filter(({ entry }) => entry.type === type);
}

test('one read serves every downstream and every rule, and no wait for it is recorded', async () => {
  const prepare = (world) => {
    world.rules = ['a', 'b', 'c'].map((name) => ({ ...world.rules[0], name }));
  };
  const recorded = await wave(20, { prepare });
  expect([recorded('read').length, recorded('attempt').length]).toEqual([1, 20]);
  expect(recorded('decision').filter(({ entry }) => entry.reason === 'confirming')).toEqual([]);
});

test('a wave that outlasts its read and its lists renews them before they lapse, and keeps its pace', async () => {
  const recorded = await wave(300, { qps: 4 });
  const gapsMs = (type) =>
    recorded(type).flatMap(({ at }, index, all) => (index > 0 ? elapsedMs(all[index - 1].at, at) : []));
  expect(Math.max(...gapsMs('attempt'))).toBeLessThanOrEqual(1000);
  for (const type of ['read', 'listed']) {
    expect(gapsMs(type)).toHaveLength(3);
    expect(Math.max(...gapsMs(type))).toBeLessThan(25_000);
  }
});
