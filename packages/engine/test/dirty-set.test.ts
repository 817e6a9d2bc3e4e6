import { cleanupController } from '@sexton/controllers';
import { DECIDER_VERSION, SLOTS } from '@sexton/model';
import { WHOLE } from '@sexton/state';
import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { DirtySet } from '../src/planning/dirty-set.ts';

/** A dirty set that starts where a step of some decider had settled everything. */
function dirtySetAfter(given, decider = DECIDER_VERSION) {
  const basis = given.position;
  given.add({ type: 'step', decider, basis, time: given.now, decisions: 0, settled: true });
  const dirtySet = new DirtySet([cleanupController.planning], basis);
  const take = async (limit = 100) => {
    const { store, view, now } = await given.save();
    return store.read((snapshot) => dirtySet.take(snapshot, view.rows('rules', WHOLE), now, limit));
  };
  return { dirtySet, take };
}

test('a record makes only the objects that it bears on dirty, and only once', async () => {
  const given = new GivenStore().trigger().downstream().configMap('other').plan();
  const { take } = dirtySetAfter(given);
  expect(await take()).toMatchObject({ uids: [], settled: true });
  given.gone();
  expect(await take()).toMatchObject({ uids: ['d'], settled: true });
  given.heartbeat();
  expect(await take()).toMatchObject({ uids: [], settled: true });
});

test('it is not settled while objects are left, and what was put off comes last', async () => {
  const given = new GivenStore();
  const { dirtySet, take } = dirtySetAfter(given);
  given.configMap('a').configMap('b').configMap('c');
  expect(await take(2)).toMatchObject({ uids: ['a', 'b'], settled: false });
  dirtySet.putOff(['a']);
  expect(await take(2)).toMatchObject({ uids: ['c', 'a'], settled: true });
});

test('an object becomes dirty when its grace period ends', async () => {
  const given = new GivenStore({ grace: '30s' }).trigger().downstream().gone().plan();
  const { take } = dirtySetAfter(given);
  expect(await take()).toMatchObject({ uids: [], nextWakeAt: '2030-01-01T00:00:30.000Z' });
  given.after(30);
  expect(await take()).toMatchObject({ uids: ['d'] });
});

test('after a step of another decider, everything is dirty', async () => {
  const { take } = dirtySetAfter(new GivenStore().configMap('a').configMap('b'), DECIDER_VERSION - 1);
  expect(await take()).toMatchObject({ uids: ['a', 'b'] });
});

test("an accepted delete makes its object's downstreams dirty before any watch shows it", async () => {
  const given = new GivenStore().trigger().downstream().plan();
  const { take } = dirtySetAfter(given);
  const outcome = {
    type: 'outcome',
    attempt: 1,
    uid: 't1',
    slot: SLOTS.delete,
    written: null,
    failure: null,
    retryAt: null,
  };
  given.add({ ...outcome, result: 'conflict' });
  expect(await take()).toMatchObject({ uids: [] });
  given.add({ ...outcome, result: 'terminating' });
  expect(await take()).toMatchObject({ uids: ['d'] });
});
