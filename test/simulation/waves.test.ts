import { decodeRecord, elapsedMs } from '@sexton/model';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { runEngine } from '../../services/cli/src/wiring/engine.ts';
import { family } from './cleanup/workload.ts';
import { storeOn } from './forgery.ts';
import { World } from './world.ts';

const ROLES = ['watcher', 'planner', 'worker'];

function calmWorld(qps) {
  const world = new World(1, { isCalm: true });
  world.qps = qps;
  world.rules.length = 1;
  return world;
}

/** Deletes the one trigger of some downstreams, and returns what was recorded until they had gone. */
async function wave(size, { qps = 50, prepare = (_world) => {} } = {}) {
  const world = calmWorld(qps);
  prepare(world);
  const removeTrigger = family(world, 'd', size);
  world.start(ROLES);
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

test('no DELETE leaves the send window during a Retry-After', async () => {
  const world = calmWorld(200);
  const removeTrigger = family(world, 'd', 250);
  world.start(ROLES);
  await world.timeline.advance(5000);
  // A loaded server: 300 ms each way. It throttles the 20th DELETE.
  const ONE_WAY_MS = 300;
  const usualDelay = world.weather.delayMs.bind(world.weather);
  world.weather.delayMs = (fault, worst) => (fault === 'slowRequest' ? ONE_WAY_MS : usualDelay(fault, worst));
  let heardAtMs = 0;
  world.weather.nextWrites.push(...Array.from({ length: 19 }, () => (usual) => usual()), () => {
    heardAtMs = world.timeline.nowMs + ONE_WAY_MS;
    return { type: 'failed', reason: 'throttled', message: 'Too many requests.', retryAfterMs: 5000 };
  });
  removeTrigger();
  await world.timeline.advance(12_000);
  expect(heardAtMs).toBeGreaterThan(0);
  // 25 ms are allowed for attempts that were being committed.
  const during = world.requests.filter(
    ({ sentAtMs }) => sentAtMs > heardAtMs + 25 && sentAtMs < heardAtMs + 5000,
  );
  expect(during.length).toBe(0);
});

test('triggers whose reads time out delay a healthy one by no more than one time-out', async () => {
  const TIMEOUT_MS = 10_000;
  const world = calmWorld(50);
  const removeStuck = Array.from({ length: 190 }, (_, index) => family(world, `stuck-${index}-`));
  const removeHealthy = family(world, 'healthy');
  const main = (ports, signal) => {
    const get = async (info, name, stop) => {
      if (!name.name.startsWith('stuck')) return ports.cluster.get(info, name, stop);
      await ports.runtime.clock.sleep(TIMEOUT_MS, stop);
      return { type: 'failed', reason: 'no-reply', message: 'Timed out.' };
    };
    const cluster = { ...ports.cluster, get };
    return runEngine({ roles: ROLES, config: world.config, qps: world.qps, ...ports, cluster }, signal);
  };
  world.run({ name: 'process', main }, ROLES);
  await world.timeline.advance(5000);
  for (const remove of removeStuck) remove();
  // By now each has failed once, and is held and being retried.
  await world.timeline.advance(75_000);
  removeHealthy();
  let waitedMs = 0;
  for (; world.server.get('ConfigMap', 'apps', 'healthy0') && waitedMs < 300_000; waitedMs += 1000)
    await world.timeline.advance(1000);
  expect(waitedMs).toBeLessThanOrEqual(TIMEOUT_MS + 5000);
});
