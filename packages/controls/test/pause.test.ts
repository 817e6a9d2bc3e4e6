import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { controlsFrom } from '../src/controls.ts';

async function controlsOf(given: GivenStore) {
  return controlsFrom((await given.save()).store, given.time, 'store');
}

test('a pause records who gave it and why, and a second pause changes nothing', async () => {
  const controls = await controlsOf(new GivenStore());
  const pause = { by: { username: 'alice', via: 'store' }, note: 'migrating' };

  expect(await controls.pause('migrating', 'alice')).toMatchObject({ paused: true, changed: true, pause });
  expect(await controls.pause('me too', 'bob')).toMatchObject({ paused: true, changed: false, pause });
});

test('resume ends a pause, and records nothing if there is none', async () => {
  const given = new GivenStore().pause();
  const controls = await controlsOf(given);

  expect(await controls.resume('alice')).toMatchObject({ paused: false, changed: true });
  expect(await controls.resume('alice')).toMatchObject({ paused: false, changed: false });
  expect((await given.store.head()).position).toBe(given.position + 1);
});

test("a user's pause replaces an automatic one, and keeps its note", async () => {
  const by = { username: 'sexton', via: 'self' };
  const controls = await controlsOf(new GivenStore().record({ type: 'paused', by, note: 'rolled back' }));

  expect(await controls.pause('checking', 'alice')).toMatchObject({
    changed: true,
    pause: { by: { username: 'alice' }, note: 'checking – rolled back' },
  });
});

test('a pause names the attempt that still has no outcome when the wait is over', async () => {
  const controls = await controlsOf(new GivenStore().orphaned().attempt());

  expect((await controls.pause(null, 'alice')).openAttempts).toMatchObject([{ uid: 'd', rule: 'r' }]);
});

test('an attempt that has its outcome is not waited for', async () => {
  const given = new GivenStore().orphaned().attempt().outcome('deleted');
  const { now } = given;

  expect((await (await controlsOf(given)).pause(null, 'alice')).openAttempts).toEqual([]);
  expect(given.now).toBe(now);
});

test('a note that is too long is refused, and nothing is paused', async () => {
  const given = new GivenStore();

  await expect((await controlsOf(given)).pause('x'.repeat(501), 'alice')).rejects.toThrow('longer than 500');
  expect((await given.store.head()).position).toBe(given.position);
});
