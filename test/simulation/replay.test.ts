import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { family } from './cleanup/workload.ts';
import { replayForged, storeOn } from './forgery.ts';
import { World } from './world.ts';

/** A calm run in which one of two triggers is deleted. */
async function honestRun() {
  const world = new World(1, { isCalm: true });
  world.rules.length = 1;
  world.start(['watcher', 'planner', 'worker']);
  const [removeTrigger] = [family(world, 'doomed'), family(world, 'spared')];
  await world.timeline.advance(3000);
  removeTrigger();
  await world.timeline.advance(3000);
  return world;
}

test('an honest log replays', async () => {
  expect(await replayForged(await honestRun(), () => {})).toEqual([]);
});

test.each([
  [
    'a decision to delete the child of a living trigger',
    'unsupported-decision',
    ({ find }) =>
      Object.assign(find('decision', ({ reason }) => reason === 'trigger-alive').entry, { action: 'delete' }),
  ],
  [
    'a decision whose read found the trigger',
    'unsupported-decision',
    ({ find }) => Object.assign(find('read').entry, { result: 'present', foundUid: 'other' }),
  ],
  [
    'a decision that cites other evidence',
    'unsupported-decision',
    ({ deleting }) => deleting.entry.evidence.pop(),
  ],
  [
    'a decision that claims another basis',
    'unsupported-decision',
    ({ deleting }) => Object.assign(deleting.entry, { basis: 1 }),
  ],
  [
    'a decision that was left out',
    'missing-decision',
    ({ find, blank }) => blank(find('decision', ({ target }) => target.name === 'spared0')),
  ],
  [
    'an attempt whose decision was left out',
    'attempt-without-decision',
    ({ deleting, blank }) => blank(deleting),
  ],
  [
    'an attempt on a version that was not decided',
    'attempt-without-decision',
    ({ find }) => Object.assign(find('attempt').entry.target, { resourceVersion: '999' }),
  ],
  [
    'an attempt with another propagation than its rule and its object ask for',
    'unsupported-attempt',
    ({ find }) => Object.assign(find('attempt').entry, { propagation: 'Orphan' }),
  ],
  [
    'an attempt on a read that had grown old',
    'unsupported-attempt',
    ({ find }) => Object.assign(find('attempt'), { at: '2030-01-01T00:01:00.000Z' }),
  ],
  [
    'an attempt on a view that had grown old',
    'unsupported-attempt',
    ({ all }) =>
      all('heartbeat').map(({ entry }) => Object.assign(entry, { currentAt: '2029-12-31T23:59:55.000Z' })),
  ],
  [
    'an outcome whose attempt was left out',
    'outcome-without-attempt',
    ({ find, blank }) => blank(find('attempt')),
  ],
])('replay catches %s', async (_, type, forge) => {
  expect(await replayForged(await honestRun(), forge)).toContain(type);
});

test('a decision by a newer decider is refused, not judged', async () => {
  await expect(
    replayForged(await honestRun(), ({ deleting }) => Object.assign(deleting.entry, { decider: 99 })),
  ).rejects.toThrow('newer Sexton');
});

test('a run whose planner lagged far behind the log replays cleanly', async () => {
  const world = new World(2, { isCalm: true });
  const { timeline, database, server } = world;
  world.start(['watcher', 'worker']);
  const removals = Array.from({ length: 15 }, (_, index) => family(world, `early${index}-`, 80));
  await timeline.advance(5000);
  for (const remove of removals.slice(0, 1)) remove();

  // It starts over a thousand records late, and is frozen again and again between deciding and appending.
  const planner = world.start(['planner']);
  for (let round = 0; round < 15; round += 1) {
    await timeline.advance(7);
    planner.freeze(1000);
    family(world, `late${round}-`, 5)();
    await timeline.advance(1000);
  }
  await timeline.advance(20_000);

  const steps = database.log.filter(({ type }) => type === 'step');
  expect(Math.max(...steps.map(({ position, data }) => position - data.basis))).toBeGreaterThan(5);
  expect(steps.filter(({ data }) => !data.settled).length).toBeGreaterThan(3);
  expect(server.all('ConfigMap')).toHaveLength(14 * 80);
  expect([world.violations, await replay(storeOn(database))]).toMatchObject([
    [],
    { mismatches: [], attempts: 80 + 15 * 5 },
  ]);
});
