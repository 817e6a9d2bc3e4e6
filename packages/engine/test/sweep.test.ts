import { CONTROLLERS } from '@sexton/controllers';
import { expect, test, vi } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { Sweep } from '../src/planning/sweep.ts';

const sweepOf = ({ store, time }) => new Sweep({ controllers: CONTROLLERS, store, term: store, clock: time });

test('it finds what is owed, with the gate that delays it', async () => {
  const given = await new GivenStore().orphaned().heartbeat().save();
  const [sweep, { decision }] = [sweepOf(given), given.deletion];
  expect(await sweep.run()).toEqual([{ decision, gate: null }]);
  await given.record({ type: 'leader-lost', role: 'watcher' }).save();
  expect(await sweep.run()).toMatchObject([{ decision, gate: { reason: 'watcher-down' } }]);
});

test('a failed attempt is owed again only once its wait is over', async () => {
  const given = await new GivenStore().orphaned().attempt().outcome('failed', 'server-error').save();
  const sweep = sweepOf(given);
  expect(await sweep.run()).toEqual([]);
  given.after(1);
  expect(await sweep.run()).toMatchObject([{ decision: given.deletion.decision }]);
});

test('with nothing owed it makes no query until there is news, or ten seconds have passed', async () => {
  const given = await new GivenStore().save();
  const [sweep, read] = [sweepOf(given), vi.spyOn(given.store, 'read')];
  const counts = [];
  for (const happen of [() => {}, () => given.after(9), () => given.after(1), sweep.idleBackoff.reset]) {
    happen();
    await sweep.run();
    counts.push(read.mock.calls.length);
  }
  expect(counts).toEqual([1, 1, 2, 3]);
});

test('while workers have many attempts open, only one sweep in five looks for more', async () => {
  const given = new GivenStore().orphaned().heartbeat();
  const uids = Array.from({ length: 32 }, (_, index) => `busy${index}`);
  for (const uid of uids) given.downstream({}, { name: uid, uid });
  given.read().plan();
  for (const uid of uids) given.attempt(uid);
  const sweep = sweepOf(await given.save());
  const counts = [];
  while (counts.length < 6) counts.push((await sweep.run()).length);
  expect(counts).toEqual([0, 0, 0, 0, 1, 0]);
});
