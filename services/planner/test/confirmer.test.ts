import { expect, test, vi } from 'vitest';
import { TRIGGER } from '../../../test/support/given.ts';
import { entriesIn } from '../../../test/support/given-executor.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { AwaitingVerdicts } from '../src/awaiting-verdicts.ts';
import { Confirmer } from '../src/confirmer.ts';
import { planning } from './planning.ts';

async function confirming(given, reply) {
  const get = vi.fn(async () => reply);
  const { store, timeline, tasks, context } = await planning(given, { get });
  tasks.spawn(() => new Confirmer(context, new AwaitingVerdicts(context.clock, 'needsRead'), tasks).run());
  return { store, timeline, get };
}

test('one read confirms that a trigger is gone, however many downstreams wait for it', async () => {
  const given = new GivenStore().trigger().downstream().downstream({}, { name: 'e', uid: 'e' }).gone().plan();
  const { store, timeline, get } = await confirming(given, { type: 'absent' });
  await timeline.advance(5000);
  expect(get).toHaveBeenCalledOnce();
  expect(await entriesIn(store, 'read')).toMatchObject([{ name: 'owner', result: 'absent' }]);
});

test('a trigger that lives is not read', async () => {
  const { timeline, get } = await confirming(new GivenStore().trigger().downstream().plan(), {
    type: 'absent',
  });
  await timeline.advance(5000);
  expect(get).not.toHaveBeenCalled();
});

test('a read that keeps failing is tried ever less often, and the same failure is not recorded again', async () => {
  const given = new GivenStore().trigger().downstream().gone().read('failed').plan();
  const { store, timeline, get } = await confirming(given, {
    type: 'failed',
    reason: 'forbidden',
    message: 'No.',
  });
  await timeline.advance(10_000);
  const early = get.mock.calls.length;
  await timeline.advance(10_000);
  expect([early, get.mock.calls.length - early]).toEqual([5, 1]);
  expect(await entriesIn(store, 'read')).toHaveLength(1);
});

test('a step waits a second for a slow read, which goes on and is not made twice', async () => {
  const get = vi.fn(() => context.clock.sleep(3000).then(() => ({ type: 'absent' })));
  const given = new GivenStore().trigger().downstream().gone().plan();
  const { store, timeline, tasks, context } = await planning(given, { get });
  const confirmer = new Confirmer(context, new AwaitingVerdicts(context.clock, 'needsRead'), tasks);
  const startMs = timeline.nowMs;
  const waitedMs = confirmer.confirmNow([TRIGGER]).then(() => timeline.nowMs - startMs);
  tasks.spawn(() => confirmer.run());
  await timeline.advance(6000);
  expect([await waitedMs, get.mock.calls.length, (await entriesIn(store, 'read')).length]).toEqual([
    1000, 1, 1,
  ]);
});
