import { CONTROLLERS, releaseController } from '@sexton/controllers';
import { elapsedMs, FINALIZER, SEND_WITHIN_MS } from '@sexton/model';
import { replay } from '@sexton/verify';
import { beforeAll, describe, expect, test } from 'vitest';
import { PERSON } from '../support/given.ts';
import { executorOn } from '../support/given-executor.ts';
import { GivenStore } from '../support/given-store.ts';
import { ROWS, sceneOf } from './controller-scenes.ts';
import { replayForged, storeOn } from './forgery.ts';

const failed = (reason, more = {}) => ({ type: 'failed', reason, message: 'Simulated.', ...more });
const SUCCESS = { delete: 'deleted', create: 'done', patch: 'done' };

const resultsIn = ({ recordsOf }) =>
  recordsOf('outcome').map(({ data }) => data.failure?.reason ?? data.result);

/** Every honest case ends so: the work is done once, each attempt has its outcome, and the log replays. */
async function expectFinished({ world, isDone, landed, recordsOf }, writes = 1) {
  expect(world.violations).toEqual([]);
  expect([isDone(), landed().length]).toEqual([true, writes]);
  expect(
    recordsOf('outcome')
      .map(({ data }) => data.attempt)
      .sort(),
  ).toEqual(
    recordsOf('attempt')
      .map(({ position }) => position)
      .sort(),
  );
  expect(await replay(storeOn(world.database))).toMatchObject({ mismatches: [], chainIntact: true });
}

/** The two moments between an attempt and its outcome at which a process can be struck. */
const MOMENTS = {
  'before its request': ({ world }, strike) => world.onNextAttempt(() => true, strike),
  'after its request': ({ world }, strike) =>
    world.weather.nextWrites.push((usual) => {
      strike();
      return usual();
    }),
};

test('every controller that sends anything has a row', () => {
  expect(new Set(ROWS.map(({ controller }) => controller))).toEqual(
    new Set(CONTROLLERS.map(({ name }) => name).filter((name) => name !== 'reconcile')),
  );
});

test('a pause stops even a controller that does not look for one', async () => {
  const executor = executorOn(await new GivenStore().pause().save(), {});
  const target = { kind: 'ConfigMap', namespace: 'apps', name: 'a', uid: 'a', resourceVersion: '1' };
  const [execution] = executor.execute(
    { ...releaseController, runsWhilePaused: false },
    [{ by: PERSON, target, finalizers: [FINALIZER] }],
    { signal: new AbortController().signal },
  );
  expect(await execution).toMatchObject({ type: 'later', gate: { reason: 'paused' } });
});

describe.each(ROWS)('$controller, to $effect', (row) => {
  const { controller, effect } = row;
  const isCommand = !CONTROLLERS.find(({ name }) => name === controller).planning;
  const runsWhilePaused = controller === 'release';

  test(runsWhilePaused ? 'runs during a pause' : 'sends nothing until a pause ends', async () => {
    const scene = await sceneOf(row);
    const { controls } = scene.world.operator;
    await controls.pause(null, 'operator');
    scene.begin();
    await scene.advance(20_000);
    const expected = runsWhilePaused ? 1 : 0;
    expect([scene.recordsOf('attempt').length, scene.requests().length]).toEqual([expected, expected]);

    await controls.resume('operator');
    if (isCommand) scene.startSender();
    await scene.advance(5000);
    expect(scene.requests()).toMatchObject([{ controller, effect }]);
    await expectFinished(scene);
  });

  if (effect === 'create') {
    test('after a 409, leaves alone the object that has the name', async () => {
      const scene = await sceneOf(row);
      const { server, weather } = scene.world;
      let theirs: object;
      weather.nextWrites.push((usual, { kind, namespace, name }) => {
        theirs = server.create(kind, { namespace, name }, { data: { whose: 'theirs' } });
        return usual();
      });
      scene.begin();
      await scene.advance(20_000);
      expect(resultsIn(scene)).toEqual(['contended']);
      expect(server.all('ConfigMap')).toContain(theirs);
      await expectFinished(scene, 0);
    });
  } else {
    test('after a 409, reads the object and decides again', async () => {
      const scene = await sceneOf(row);
      const { server, weather, timeline } = scene.world;
      let edited: object;
      weather.nextWrites.push((usual, { kind, namespace, name }) => {
        // No watch will tell of the edit.
        weather.silencedAtMs = timeline.nowMs;
        server.listeners.clear();
        edited = server.update(server.get(kind, namespace, name), { labels: { edited: 'yes' } });
        return usual();
      });
      scene.begin();
      await scene.advance(3000);
      expect(resultsIn(scene)).toEqual(['conflict', SUCCESS[effect]]);
      const [first, second] = scene.recordsOf('attempt');
      expect(second.data.decision).toBeGreaterThan(first.position);
      expect(scene.requests()[1].target.resourceVersion).toBe(edited.metadata.resourceVersion);
      await expectFinished(scene);
    });

    test('after a 429 to the read that follows a 409, sends nothing until Retry-After has passed', async () => {
      const scene = await sceneOf(row);
      const { weather } = scene.world;
      weather.nextWrites.push(() => {
        weather.nextReads.push(failed('throttled', { retryAfterMs: 8000 }));
        return { type: 'conflict' };
      });
      scene.begin();
      await scene.advance(7000);
      expect([weather.nextReads, resultsIn(scene)]).toEqual([[], ['conflict']]);
      await scene.advance(10_000);
      if (isCommand) scene.startSender();
      await scene.advance(5000);
      await expectFinished(scene);
    });
  }

  test('after a 429, sends nothing for any object until Retry-After has passed', async () => {
    const [count, retryAfterMs] = [20, 8000];
    const scene = await sceneOf(row, count);
    scene.world.weather.nextWrites.push(() => failed('throttled', { retryAfterMs }));
    scene.begin();
    await scene.advance(30_000);
    const refusal = scene.recordsOf('outcome').find(({ data }) => data.failure?.reason === 'throttled');
    const delaysMs = scene.recordsOf('attempt').map(({ at }) => elapsedMs(refusal.at, at));
    // A request that had its turn before the reply came may still leave, and the reply is older than its record.
    const marginMs = 20;
    expect(delaysMs.filter((ms) => ms > marginMs && ms < retryAfterMs - marginMs)).toEqual([]);
    expect(delaysMs.filter((ms) => ms > marginMs).length).toBeGreaterThan(1);
    expect(scene.requests()).toHaveLength(count + 1);
    await expectFinished(scene, count);
  });

  test('after a lost reply, records that it has none, and does nothing twice', async () => {
    const scene = await sceneOf(row);
    scene.world.weather.nextWrites.push((usual) => usual() && failed('no-reply'));
    const sender = scene.begin();
    await scene.advance(20_000);
    const again = isCommand && scene.startSender();
    await scene.advance(5000);
    if (controller === 'restore')
      expect([sender.result, again.result]).toMatchObject([
        [{ outcome: 'created' }],
        [{ outcome: 'restored' }],
      ]);
    if (controller === 'release') expect(sender.result).toMatchObject([{ outcome: 'released' }]);
    expect(resultsIn(scene)[0]).toBe('no-reply');
    expect(resultsIn(scene)).not.toContain(SUCCESS[effect]);
    if (effect === 'create') expect(scene.requests()).toHaveLength(1);
    await expectFinished(scene);
  });

  test('after a lost request, sends it again, though a restore leaves that to its next run', async () => {
    const scene = await sceneOf(row);
    scene.world.weather.nextWrites.push(() => failed('no-reply'));
    const sender = scene.begin();
    await scene.advance(20_000);
    if (controller === 'restore') {
      expect([scene.requests().length, sender.result]).toMatchObject([1, [{ outcome: 'failed' }]]);
      scene.startSender();
      await scene.advance(5000);
    }
    expect(resultsIn(scene)).toEqual(['no-reply', SUCCESS[effect]]);
    await expectFinished(scene);
  });

  describe.each(Object.keys(MOMENTS))('%s', (moment) => {
    test.each(isCommand ? ['the sweep', 'the next run'] : ['the sweep'])(
      'a kill leaves an attempt that %s closes, and the work is finished',
      async (closer) => {
        const scene = await sceneOf(row);
        const planner = closer === 'the sweep' && (scene.planner ?? scene.world.start(['planner']));
        MOMENTS[moment](scene, () => sender.kill());
        const sender = scene.begin();
        await scene.advance(planner ? 10_000 : 1000);
        const successor = scene.startSender();
        await scene.advance(20_000);

        const [[attempt], [outcome]] = [scene.recordsOf('attempt'), scene.recordsOf('outcome')];
        expect(outcome).toMatchObject({
          process: (planner || successor).name,
          data: { attempt: attempt.position, result: 'unrecorded' },
        });
        expect(elapsedMs(attempt.at, outcome.at)).toBeGreaterThan(SEND_WITHIN_MS);
        await expectFinished(scene);
      },
    );

    test('a process that is frozen until another has closed its attempt sends nothing late, and adds no outcome', async () => {
      const scene = await sceneOf(row);
      MOMENTS[moment](scene, () => sender.freeze(40_000));
      const sender = scene.begin();
      await scene.advance(1000);
      scene.startSender();
      await scene.advance(30_000);
      // A command that found nothing left to do has not waited for the attempt.
      if (isCommand) scene.startSender();
      await scene.advance(30_000);

      const [{ position }] = scene.recordsOf('attempt');
      expect(scene.recordsOf('outcome').filter(({ data }) => data.attempt === position)).toMatchObject([
        { data: { result: 'unrecorded' } },
      ]);
      expect(scene.requests().filter(({ attempt }) => attempt === position)).toHaveLength(
        moment === 'before its request' ? 0 : 1,
      );
      await expectFinished(scene);
    });
  });

  if (!isCommand) {
    test('a planner whose term has ended lands nothing', async () => {
      const scene = await sceneOf(row);
      const { world, planner } = scene;
      const successor = world.start(['planner']);
      planner.freeze(40_000);
      scene.begin();
      await scene.advance(60_000);
      const [election] = scene.recordsOf('leader-elected');
      expect(election.process).toBe(successor.name);
      expect(
        world.records.slice(election.position).filter(({ process }) => process === planner.name),
      ).toEqual([]);
      await expectFinished(scene);
    });

    test('no attempt starts between the loss of a watcher and the election of the next', async () => {
      const scene = await sceneOf(row);
      scene.worker.kill();
      scene.begin();
      await scene.advance(1000);
      scene.watcher.kill();
      await scene.advance(2500);
      expect(scene.recordsOf('leader-lost')).toHaveLength(1);
      scene.startSender();
      await scene.advance(20_000);
      expect(scene.recordsOf('attempt')).toEqual([]);

      scene.world.start(['watcher']);
      await scene.advance(20_000);
      await expectFinished(scene);
    });
  }

  describe('replay', () => {
    let world: object;
    beforeAll(async () => {
      const scene = await sceneOf(row);
      ({ world } = scene);
      await world.operator.controls.pause(null, 'operator');
      await world.operator.controls.resume('operator');
      scene.begin();
      await scene.advance(3000);
      await expectFinished(scene);
    });

    const forged = (forge) => replayForged(world, (tools) => forge(tools.all('attempt').at(-1).entry, tools));
    const OTHER_REQUEST = {
      delete: { propagation: 'Orphan' },
      create: { manifest: '{"data":{"forged":"yes"}}' },
      patch: { patch: '[{"op":"remove","path":"/metadata/finalizers"}]' },
    };

    test.each([
      [
        'with no decision behind it',
        ({ decision }, { all, blank }) =>
          blank(all('decision').find(({ position }) => position === decision)),
      ],
      ['that cites another record', (attempt) => Object.assign(attempt, { decision: 1 })],
      ['on another name', ({ target }) => Object.assign(target, { name: 'other' })],
      ['with another request', (attempt) => Object.assign(attempt, OTHER_REQUEST[effect])],
      ['whose decision is null', (attempt) => Object.assign(attempt, { decision: null })],
    ])('catches an attempt %s', async (_name, forge) => {
      expect(await forged(forge)).toContainEqual(
        expect.stringMatching(/^(attempt-without-decision|unsupported-attempt)$/),
      );
    });

    test.each([
      ['cites its decision', {}],
      ['cites none, as the first release could', { decision: null }],
    ])('catches an attempt that claims an older decider than its format, and %s', async (_name, more) => {
      expect(await forged((attempt) => Object.assign(attempt, { decider: 1, ...more }))).toContain(
        'unsupported-decision',
      );
    });

    if (controller === 'restore')
      test('catches a restore under another name, though its decision agrees', async () => {
        const rename = (attempt, { all }) => {
          for (const { target } of [attempt, all('decision').at(-1).entry]) target.name = 'other';
        };
        expect(await forged(rename)).toContain('unsupported-decision');
      });

    test(`${runsWhilePaused ? 'accepts' : 'catches'} an attempt during a pause`, async () => {
      const mismatches = await forged((_attempt, { find, blank }) => blank(find('resumed')));
      if (runsWhilePaused) expect(mismatches).toEqual([]);
      else expect(mismatches).toContain('unsupported-attempt');
    });
  });
});
