import { elapsedMs } from '@sexton/model';
import { readStatus } from '@sexton/queries';
import { expect, test } from 'vitest';
import { cleanupSpec } from '../../packages/model/src/rules/rule-schema.ts';
import { family } from './cleanup/workload.ts';
import { World } from './world.ts';

const failure = (more = {}) => ({
  type: 'failed',
  reason: 'server-error',
  message: 'It answered 500.',
  ...more,
});

/** A calm world with one receiver. `answers` are its next ones, and after those it accepts. */
async function sceneOf(settings = {}, options = {}) {
  const world = new World(1, { isCalm: true, ...options });
  const [tries, accepted, answers] = [[], [], []];
  const send = async (notification) => {
    tries.push({ ...notification, sentAt: world.timeline.now() });
    const answer = (await answers.shift()?.()) ?? null;
    if (!answer) accepted.push(notification.message);
    return answer;
  };
  world.notify = { receivers: [{ name: 'webhook', send }], ...settings };
  const advance = (durationMs) => world.timeline.advance(durationMs);
  const restart = () => {
    for (const process of [...world.processes]) process.kill();
    world.start(['watcher', 'planner', 'worker']);
    return advance(5000);
  };
  await restart();
  const problems = async () =>
    (await readStatus(world.operator.store, world.timeline)).problems.map(({ code }) => code);
  return {
    world,
    tries,
    accepted,
    answers,
    advance,
    restart,
    problems,
    types: () => accepted.map(({ type }) => type),
  };
}

test('a wave that is held is one message, and so are its end and its deletions', async () => {
  const { world, accepted, advance, restart, types } = await sceneOf(
    { tellsOfDeletions: true },
    { budget: { max: 5, per: '10m' } },
  );
  world.qps = 10;
  const provoke = family(world, 'a', 150);
  await restart();
  provoke();
  await advance(30_000);
  await restart();
  await advance(30_000);
  expect(accepted).toMatchObject([
    { type: 'held', count: 150, next: expect.stringMatching(/^sexton approve --rule \w/) },
  ]);
  expect(accepted[0].objects).toHaveLength(10);
  await world.operator.approveAll();
  await advance(60_000);
  expect([types(), accepted.at(-1).count, world.violations]).toEqual([
    ['held', 'held.ended', 'deleted'],
    150,
    [],
  ]);
});

test('a pause, a blind kind, failing deletions and something stuck are told, and so is the end of each', async () => {
  const { world, advance, types, accepted } = await sceneOf();
  const { operator, weather, server } = world;
  await operator.controls.pause('For the upgrade.', 'operator');
  weather.forbidden.add('LimitRange');
  server.restart();
  await advance(60_000);
  expect(accepted.map(({ summary }) => summary)).toEqual([
    expect.stringContaining('For the upgrade.'),
    'Sexton cannot see LimitRange.',
  ]);
  await operator.controls.resume('operator');
  weather.forbidden.clear();
  await advance(60_000);
  expect(types().slice(2)).toEqual(['paused.ended', 'blind.ended']);

  const provoke = family(world, 'a', 1);
  await advance(5000);
  weather.nextWrites.push(...Array(6).fill(() => failure({ reason: 'denied' })));
  provoke();
  await advance(120_000);
  expect(types().slice(4)).toEqual(['failing', 'failing.ended']);

  const stuck = server.create('ConfigMap', {
    namespace: 'ops',
    name: 'stuck',
    finalizers: ['example.com/theirs'],
  });
  server.delete('ConfigMap', 'ops', 'stuck');
  await advance(280_000);
  expect(types()).toHaveLength(6);
  await advance(40_000);
  server.update(stuck, { finalizers: [] });
  await advance(10_000);
  expect(types().slice(6)).toEqual(['stuck', 'stuck.ended']);
});

test('a held wave does not end because Sexton is blind for a while', async () => {
  const { world, advance, restart, types } = await sceneOf({}, { budget: { max: 5, per: '10m' } });
  const provoke = family(world, 'a', 12);
  await restart();
  provoke();
  await advance(30_000);
  for (const kind of ['ConfigMap', 'ServiceAccount', 'LimitRange']) world.weather.forbidden.add(kind);
  world.server.restart();
  await advance(60_000);
  world.weather.forbidden.clear();
  await advance(90_000);
  expect(types()).toEqual(['held', 'blind', 'blind.ended']);
});

test('failing deletions do not end because Sexton is paused', async () => {
  const { world, advance, types } = await sceneOf();
  const provoke = family(world, 'a', 1);
  await advance(5000);
  world.weather.nextWrites.push(...Array(50).fill(() => failure({ reason: 'denied' })));
  provoke();
  await advance(60_000);
  await world.operator.controls.pause(null, 'operator');
  await advance(200_000);
  await world.operator.controls.resume('operator');
  await advance(60_000);
  expect(types()).toEqual(['failing', 'paused', 'paused.ended']);
});

test('a wave that gets stuck is one message', async () => {
  const { world, advance, accepted } = await sceneOf();
  for (let each = 0; each < 20; each += 1) {
    world.server.create('ConfigMap', {
      namespace: 'ops',
      name: `stuck-${each}`,
      finalizers: ['example.com/theirs'],
    });
    world.server.delete('ConfigMap', 'ops', `stuck-${each}`);
    await advance(1000);
  }
  await advance(330_000);
  expect(accepted).toMatchObject([{ type: 'stuck', count: 20 }]);
});

test('a message keeps its id until it is accepted, across a kill, and a dead receiver slows nothing', async () => {
  const { world, tries, answers, advance, restart, problems, types } = await sceneOf();
  const never = () => new Promise(() => {});
  answers.push(() => failure({ retryAfterMs: 20_000 }), failure, never, failure);
  await world.operator.controls.pause(null, 'operator');
  await advance(3000);
  await world.operator.controls.resume('operator');
  await advance(30_000);
  expect([tries.length, await problems()]).toEqual([3, ['notifications-failing']]);
  expect(elapsedMs(tries[0].sentAt, tries[1].sentAt)).toBeGreaterThanOrEqual(20_000);

  const provoke = family(world, 'a', 3);
  await advance(3000);
  provoke();
  await advance(3000);
  expect(world.deletedBySexton.size).toBe(3);
  await world.operator.prune(0);
  await restart();
  await advance(30_000);
  expect([types(), new Set(tries.map(({ id }) => id)).size, await problems()]).toEqual([
    ['paused', 'paused.ended'],
    2,
    [],
  ]);
});

test('what is owed to a receiver that is no longer given is dropped', async () => {
  const { world, answers, advance, restart, problems } = await sceneOf();
  answers.push(...Array(20).fill(failure));
  await world.operator.controls.pause(null, 'operator');
  await advance(10_000);
  expect(await problems()).toEqual(['notifications-failing']);
  world.notify = undefined;
  await restart();
  expect(await problems()).toEqual([]);
});

test('an expiry is told once, ahead of time, and again when it has been put off', async () => {
  const spec = cleanupSpec.parse({
    mode: 'Enforce',
    match: { kinds: ['ConfigMap'] },
    when: { expired: { from: 'Metadata' } },
  });
  const story = { rulesFor: () => [{ name: 'ttl', file: 'rules', spec }], begin() {} };
  const { world, accepted, advance } = await sceneOf({ expiryNoticeMs: 300_000 }, { story });
  const preview = world.server.create('ConfigMap', {
    namespace: 'ops',
    name: 'preview',
    annotations: { 'sexton.dev/ttl': '7m' },
  });
  await advance(100_000);
  expect(accepted).toEqual([]);
  await advance(100_000);
  expect(accepted).toMatchObject([
    { type: 'expiring', objects: [{ name: 'preview', expiresAt: '2030-01-01T00:07:05.000Z' }] },
  ]);
  world.server.update(preview, { annotations: { 'sexton.dev/ttl': '10m' } });
  await advance(200_000);
  expect(accepted.map(({ objects }) => objects[0].expiresAt.slice(14, 19))).toEqual(['07:05', '10:05']);
});
