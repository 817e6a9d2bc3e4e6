import { expect, test, vi } from 'vitest';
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
