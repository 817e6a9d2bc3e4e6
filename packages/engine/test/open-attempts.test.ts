import { MAX_ATTEMPT_AGE_MS, plus, SEND_WITHIN_MS } from '@sexton/model';
import { ProcessClock, Timeline } from '@sexton/simulator';
import { expect, test } from 'vitest';
import { entriesIn } from '../../../test/support/given-executor.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { closeAbandoned, openAttempts, whilePresent } from '../src/executor/open-attempts.ts';
import { presenceOf } from '../src/runtime/leader-election.ts';

test.each([
  ['dead', SEND_WITHIN_MS, []],
  ['dead', SEND_WITHIN_MS + 1, ['unrecorded']],
  ['living', MAX_ATTEMPT_AGE_MS, []],
  ['living', MAX_ATTEMPT_AGE_MS + 1, ['unrecorded']],
])("a %s process's attempt that is %i ms old gets the outcomes %j", async (process, ageMs, expected) => {
  const { store, now } = await new GivenStore().orphaned().attempt().save();
  if (process === 'living') await store.lease(presenceOf(store.writer.process));
  await closeAbandoned(store, store, await store.read(openAttempts), plus(now, ageMs));
  expect((await entriesIn(store, 'outcome')).map(({ result }) => result)).toEqual(expected);
});

test('an attempt that gets its outcome after it was found open gets no other', async () => {
  const given = await new GivenStore().orphaned().attempt().save();
  const open = await given.store.read(openAttempts);
  const { store, now } = await given.outcome('deleted').after(60).save();
  await closeAbandoned(store, store, open, now);
  expect([open.length, await entriesIn(store, 'outcome')]).toMatchObject([1, [{ result: 'deleted' }]]);
});

test('a process takes its lease again after it has lost its session, and gives it up with its work', async () => {
  const [{ store }, timeline] = [new GivenStore(), new Timeline()];
  const seen = [];
  const look = async () => seen.push(await store.isLeased(presenceOf(store.writer.process)));
  await whilePresent(store, new ProcessClock(timeline), async () => {
    await look();
    await store.close().then(look);
    await timeline.advance(1000).then(look);
  });
  await look();
  expect(seen).toEqual([true, false, true, false]);
});
