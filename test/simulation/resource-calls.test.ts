import { defineResource, toControllerCode } from '@sexton/loader';
import { CALL_LANDS_WITHIN_MS, elapsedMs } from '@sexton/model';
import { WHOLE } from '@sexton/state';
import { backtestControllers, replay } from '@sexton/verify';
import { describe, expect, test } from 'vitest';
import { staleForDeletion } from '../../packages/controllers/src/desired-state/inputs.ts';
import { cleanupSpec } from '../../packages/model/src/rules/rule-schema.ts';
import { replayForged, storeOn } from './forgery.ts';
import { UPSETS } from './upsets.ts';
import { World } from './world.ts';

const AT_ONCE = {
  name: 'at-once',
  file: 'rules',
  spec: cleanupSpec.parse({
    mode: 'Enforce',
    match: { kinds: ['ConfigMap'] },
    when: { triggerGone: { from: 'Annotation' } },
    grace: '0s',
  }),
};
const FOR_EVER = new Promise(() => {});
const configMap = (name, data = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });

/** A calm world with one controller of ServiceAccounts. `behaviour` stands in for the next calls, each in its turn. */
async function sceneOf(reconcile?, more = {}) {
  const [calls, behaviour] = [[], []];
  const method = (name) => async (input, context) => {
    calls.push({ name, input, ...context, at: world.timeline.now() });
    return behaviour.shift()?.();
  };
  const bucket = defineResource({ name: 'bucket', create: method('create'), remove: method('remove') });
  const codeOf = (given = ({ metadata }) => ({ resources: { main: bucket(metadata.name) } }), changes = {}) =>
    toControllerCode({
      name: 'storage',
      for: { kinds: ['ServiceAccount'] },
      mode: 'Enforce',
      resources: [bucket],
      reconcile: given,
      ...more,
      ...changes,
    });
  const world = new World(1, { story: { rulesFor: () => [], begin() {} }, isCalm: true });
  const { server, timeline, database } = world;
  const restart = (...code) => {
    for (const process of [...world.processes]) process.kill();
    Object.assign(world, { code, rules: code });
    world.start(['watcher', 'planner', 'worker']);
    return timeline.advance(10_000);
  };
  server.create('Namespace', { name: 'ops' });
  await restart(codeOf(reconcile));
  return {
    ...{ world, server, calls, behaviour, codeOf, restart },
    advance: (durationMs) => timeline.advance(durationMs),
    create: (name = 'a', labels = {}) => server.create('ServiceAccount', { namespace: 'ops', name, labels }),
    remove: (name = 'a') => server.delete('ServiceAccount', 'ops', name),
    names: () => calls.map(({ name }) => name),
    rows: (table) => [...database.tables.partitions(table).values()].flat(),
    backtest: (code, since?) => backtestControllers(storeOn(database), timeline, { code: [code], since }),
    async expectSound(code = world.code) {
      expect(world.violations).toEqual([]);
      expect(await replay(storeOn(database), { code })).toMatchObject({ mismatches: [], chainIntact: true });
    },
  };
}

describe('a call', () => {
  test('is not made in a dry run, nor during a pause', async () => {
    const dry = await sceneOf(undefined, { mode: 'DryRun' });
    const { metadata } = dry.create();
    await dry.advance(5000);
    expect([dry.calls, dry.server.get('ServiceAccount', 'ops', 'a').metadata]).toEqual([[], metadata]);
    expect(dry.rows('writes').map(({ state }) => state)).toEqual(['dry-run', 'dry-run']);

    const { world, create, remove, advance, names, expectSound } = await sceneOf();
    create();
    await advance(5000);
    await world.operator.controls.pause(null, 'operator');
    remove();
    create('b');
    await advance(20_000);
    expect(names()).toEqual(['create']);
    await world.operator.controls.resume('operator');
    await advance(10_000);
    expect(names().sort()).toEqual(['create', 'create', 'remove']);
    await expectSound();
  });

  test('that throws, hangs or loses its process is made again with the same key', async () => {
    const { world, create, advance, calls, behaviour, restart, rows, expectSound } = await sceneOf();
    behaviour.push(
      () => Promise.reject(new Error('Denied to https://me:canary-secret@example.com.')),
      () => FOR_EVER,
      () => void world.processes[0].kill(),
    );
    create();
    await advance(60_000);
    expect(calls.map(({ signal }) => signal.aborted)).toEqual([false, true, false]);
    await restart(...world.code);
    await advance(60_000);
    expect([calls.length, new Set(calls.map(({ key }) => key)).size]).toEqual([4, 1]);
    expect(rows('writes').map(({ state }) => state)).toEqual(['in-place', 'in-place']);
    expect(JSON.stringify(world.records)).not.toContain('canary');
    await expectSound();
  });

  test('to remove waits until an unanswered create can no longer take effect', async () => {
    const { create, remove, advance, calls, behaviour, rows, expectSound } = await sceneOf();
    behaviour.push(
      () => FOR_EVER,
      () => 'absent',
    );
    create();
    await advance(3000);
    remove();
    await advance(70_000);
    const [created, removed, ...more] = calls;
    expect([removed, more]).toMatchObject([
      { name: 'remove', key: created.key, input: 'a', previous: undefined },
      [],
    ]);
    expect(elapsedMs(created.at, removed.at)).toBeGreaterThan(CALL_LANDS_WITHIN_MS - 1000);
    expect(
      rows('deletions')
        .map(({ state }) => state)
        .sort(),
    ).toEqual(['already-absent', 'observed']);
    await expectSound();
  });

  test('to remove is seen through before the resource is made again', async () => {
    const wanted = ({ metadata }) => ({
      resources: metadata.labels.off ? {} : { main: { resource: 'bucket', input: 1 } },
    });
    const { server, create, advance, behaviour, names, expectSound } = await sceneOf(wanted);
    const trigger = create();
    await advance(5000);
    behaviour.push(() => {
      server.update(trigger, { labels: {} });
      return FOR_EVER;
    });
    server.update(trigger, { labels: { off: 'yes' } });
    await advance(60_000);
    expect(names()).toEqual(['create', 'remove', 'remove', 'create']);
    await expectSound();
  });

  test('is owed after etcd is restored, and none is repeated', async () => {
    const { world, create, advance, calls, expectSound } = await sceneOf();
    create('before');
    await advance(5000);
    UPSETS.rewind(world);
    create('after');
    await advance(200_000);
    expect(calls.map(({ name, input }) => `${name} ${input}`)).toEqual([
      'create before',
      'create after',
      'remove after',
    ]);
    await expectSound();
  });

  test('is owed after a pruning, to code that has the resource', async () => {
    const { world, create, remove, advance, names, restart, codeOf, rows } = await sceneOf();
    create();
    await advance(5000);
    await world.operator.prune(1000);
    await restart(codeOf(() => ({}), { resources: [] }));
    remove();
    await advance(5000);
    expect(rows('deletions')).toContainEqual(
      expect.objectContaining({
        state: 'failing',
        detail: expect.stringContaining('no longer has bucket.remove'),
      }),
    );
    await restart(codeOf(() => ({})));
    await advance(60_000);
    expect([names(), world.server.all('ServiceAccount')]).toEqual([['create', 'remove'], []]);

    // With nothing left that it made, a controller that is missing is forgotten.
    await restart();
    expect([rows('rules'), world.violations]).toEqual([[], []]);
  });
});

test('nothing is deleted on the word of a read whose watch is behind', async () => {
  // The ConfigMap is wanted while either its trigger or a LimitRange says so. The second begins to before the first stops.
  const reconcile = ({ metadata }, { get }) => ({
    objects: metadata.labels.wanted || get('LimitRange', 'wanted') ? [configMap('kept')] : [],
  });
  const { world, server, create, advance, expectSound } = await sceneOf(reconcile);
  const trigger = create('a', { wanted: 'yes' });
  await advance(5000);
  // A rule with no grace keeps the view current at all times, so that the usual gate is open.
  world.rules = [...world.rules, AT_ONCE];
  await advance(10_000);
  world.weather.silentKinds.add('LimitRange');
  server.create('LimitRange', { namespace: 'ops', name: 'wanted' });
  server.update(trigger, { labels: {} });
  await advance(3000);
  world.weather.silentKinds.clear();
  await advance(30_000);
  expect([world.deletedBySexton.size, server.all('ConfigMap').length]).toEqual([0, 1]);
  await expectSound();
});

describe('an output that is out of date', () => {
  /** Work is planned while no worker runs. Then the planner dies, `undo` makes that work wrong, and a worker starts. */
  async function withLateWorker({ world, advance, restart, rows }, change, undo) {
    world.processes[0].kill();
    world.start(['watcher']);
    const planner = world.start(['planner']);
    await advance(10_000);
    change();
    await advance(10_000);
    planner.kill();
    undo();
    await advance(2000);
    world.start(['worker']);
    await advance(1000);
    // A queue that outlives the planner still has the jobs.
    for (const { decision } of [...rows('writes'), ...rows('deletions')])
      for (const accept of world.consumers) accept(decision);
    await advance(20_000);
    await restart(...world.code);
  }

  test('removes nothing, if what it read has changed', async () => {
    const scene = await sceneOf((_trigger, { get }) => ({
      resources: get('ConfigMap', 'off') ? {} : { main: { resource: 'bucket', input: 1 } },
    }));
    const { server } = scene;
    scene.create();
    await scene.advance(5000);
    await withLateWorker(
      scene,
      () => server.create('ConfigMap', { namespace: 'ops', name: 'off' }),
      () => server.delete('ConfigMap', 'ops', 'off'),
    );
    expect(scene.names()).toEqual(['create']);
    await scene.expectSound();
  });

  test('creates nothing, if its trigger has changed', async () => {
    const scene = await sceneOf(({ metadata }) => ({
      resources: metadata.labels.on ? { main: { resource: 'bucket', input: 1 } } : {},
    }));
    const trigger = scene.create();
    await scene.advance(5000);
    await withLateWorker(
      scene,
      () => scene.server.update(trigger, { labels: { on: 'yes' } }),
      () => scene.server.update(trigger, { labels: {} }),
    );
    expect(scene.names()).toEqual([]);
    await scene.expectSound();
  });
});

test('a deletion waits while a kind that was read is listed again', async () => {
  const { world, create, advance, rows } = await sceneOf((_trigger, { get }) => ({
    ...get('LimitRange', 'a'),
  }));
  const { uid } = create().metadata;
  await advance(5000);
  const { tables } = world.database;
  const gate = () => staleForDeletion(tables, uid, 'storage', world.timeline.now())?.reason;
  expect(gate()).not.toBe('syncing');
  const relisting = (row) => (row.kind === 'LimitRange' ? { ...row, state: 'syncing' } : row);
  tables.set('coverage', WHOLE, rows('coverage').map(relisting));
  expect(gate()).toBe('syncing');
});

test('a controller that is missing stays on record, and what it made is held until it is back', async () => {
  const { server, codeOf, create, remove, advance, restart, rows, names, expectSound } = await sceneOf();
  create();
  await advance(5000);
  await restart();
  remove();
  await advance(10_000);
  expect(rows('deletions')).toContainEqual(
    expect.objectContaining({ state: 'held', reason: 'rule-missing' }),
  );
  expect([names(), server.all('ServiceAccount').length]).toEqual([['create'], 1]);
  await restart(codeOf());
  expect([names(), server.all('ServiceAccount')]).toEqual([['create', 'remove'], []]);
  await expectSound();
});

test('a planner with other code than the watcher says so, and nothing is done', async () => {
  const { world, codeOf, create, advance, restart, rows, calls } = await sceneOf();
  await restart(codeOf());
  world.processes[0].kill();
  world.code = [codeOf(() => ({}))];
  world.start(['watcher', 'planner', 'worker']);
  create();
  await advance(10_000);
  expect([calls, rows('writes')]).toMatchObject([
    [],
    [{ state: 'held', detail: expect.stringContaining('same --controller') }],
  ]);
  await restart(codeOf());
  expect(calls).toHaveLength(1);
});

test.each([
  [
    'a call with another input',
    ({ find }) => Object.assign(find('attempt', ({ call }) => call).entry.call, { input: '"b"' }),
    'unsupported-attempt',
  ],
  [
    'an output that is not the one with that digest',
    ({ find }) =>
      Object.assign(find('decision', ({ output }) => output).entry, {
        output: '{"objects":[],"resources":{},"status":null}',
      }),
    'unsupported-decision',
  ],
  [
    'a run that is left out',
    ({ find, blank }) => blank(find('decision', ({ output }) => output)),
    'missing-decision',
  ],
])('replay finds %s, with no code', async (_what, forge, mismatch) => {
  const { world, create, advance } = await sceneOf();
  create();
  await advance(5000);
  expect(await replayForged(world, () => {})).toEqual([]);
  expect(await replayForged(world, forge)).toContain(mismatch);
});

test('a backtest finds what new code would have done to a state that has passed, and takes no fright at the time', async () => {
  const sized =
    (sizeOf) =>
    ({ metadata }, { now }) => ({
      objects: [configMap(metadata.name, { size: sizeOf(metadata.labels) })],
      status: { at: now },
    });
  const old = sized(({ size = 's' }) => size);
  const { world, server, create, advance, backtest, codeOf } = await sceneOf(old);
  const [trigger] = [create('a', { size: 'm' }), create('b', { size: 'l' })];
  const times = [];
  for (const labels of [{}, { size: 'm' }]) {
    await advance(60_000);
    times.push(world.timeline.now().slice(0, 18));
    server.update(trigger, { labels });
  }
  await advance(60_000);
  const brief = async (...given) =>
    (await backtest(...given)).items.map(({ change, subject, trigger, at, until }) => [
      change,
      subject,
      trigger.name,
      at.slice(0, 18),
      until?.slice(0, 18),
    ]);

  expect(await brief(codeOf(old))).toEqual([]);
  const fragile = codeOf(sized(({ size }) => size.toLowerCase()));
  expect(await brief(fragile)).toEqual([['fail', 'reconcile', 'a', ...times]]);
  expect(await brief(fragile, '30s')).toEqual([]);
  const narrower = codeOf(old, {
    for: {
      kinds: ['ServiceAccount'],
      selector: { matchExpressions: [{ key: 'size', operator: 'NotIn', values: ['l'] }] },
    },
  });
  const dropped = [
    ['delete', 'ConfigMap ops/b', 'b'],
    ['update', 'status', 'b'],
  ];
  expect(await brief(narrower)).toMatchObject(dropped.map((each) => [...each, expect.anything(), undefined]));
  await world.operator.prune(50_000);
  expect(await brief(narrower)).toMatchObject(dropped.map((each) => [...each, expect.anything(), undefined]));
  expect(await brief(codeOf(old))).toEqual([]);
});
