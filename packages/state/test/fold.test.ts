import { MARKS } from '@sexton/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { rowOf } from '../src/tables/view.ts';

const attempted = () => new Given().orphaned().attempt();
const TERMINATING = { deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: ['a/b'] };

test.each([
  ['a living trigger', new Given().trigger().downstream().plan(), undefined],
  ['a trigger that has yet to be looked for', new Given().downstream().plan(), undefined],
  ['a decision', new Given().orphaned(), 'pending'],
  ['a decision in a dry run', new Given({ mode: 'DryRun' }).orphaned(), 'dry-run'],
  [
    'a keep mark',
    new Given()
      .orphaned()
      .downstream({ [MARKS.keep]: 'true' })
      .plan(),
    'held',
  ],
  [
    'a rule that was removed',
    new Given().orphaned().record({ type: 'rule-removed', name: 'r' }).plan(),
    'withdrawn',
  ],
  [
    'a hold that turns into a search for the trigger',
    new Given()
      .coverage('ServiceAccount', 'unwatched')
      .downstream()
      .plan()
      .coverage('ServiceAccount', 'syncing')
      .plan(),
    'pending',
  ],
  ['a dry run beside a real one', new Given().rule({ mode: 'DryRun' }, 'a').orphaned(), 'pending'],
  ['a refusal', attempted().outcome('failed', 'forbidden'), 'failing'],
  ['a refusal whose retry is in flight', attempted().outcome('failed', 'forbidden').attempt(), 'failing'],
  ['success', attempted().outcome('deleted'), 'deleted'],
  ['the event, ahead of the reply', attempted().gone('d'), 'pending'],
  ['the event, then success', attempted().gone('d').outcome('deleted'), 'deleted'],
  ['the event, then NotFound', attempted().gone('d').outcome('absent'), 'already-absent'],
  ['a finalizer', attempted().outcome('terminating').downstream({}, TERMINATING), 'terminating'],
  ['a finalizer that clears', attempted().outcome('terminating').gone('d'), 'deleted'],
  ['a refusal, then the event', attempted().outcome('failed', 'forbidden').gone('d'), 'already-absent'],
  ['no reply, then the event', attempted().outcome('failed', 'no-reply').gone('d'), 'presumed-deleted'],
  [
    'no reply, then NotFound',
    attempted().outcome('failed', 'no-reply').attempt().gone('d').outcome('absent'),
    'presumed-deleted',
  ],
  [
    'no reply, a newer version, then the event',
    attempted().outcome('unrecorded').downstream().gone('d'),
    'already-absent',
  ],
  ['the event, with no attempt', new Given().orphaned().gone('d'), 'already-absent'],
  ['the event, in a dry run', new Given({ mode: 'DryRun' }).orphaned().gone('d'), 'observed'],
  ['the event, with no rule involved', new Given().trigger().downstream().plan().gone('d'), 'observed'],
  [
    'success, then a restore',
    attempted().outcome('deleted').gone('d').record({ type: 'epoch-started', detail: '' }).downstream(),
    'withdrawn',
  ],
])('after %s, the state is as it should be', (_, given, state) => {
  expect(given.deletion?.state).toBe(state);
});

test('in whatever order its versions and its end arrive, an object never moves back or revives', () => {
  const arrivals = fc.array(fc.oneof(fc.bigInt({ min: 1n, max: 2n ** 128n }), fc.constant('gone')), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(arrivals, (events) => {
      const given = new Given().downstream({}, { resourceVersion: '1' });
      for (const event of events)
        event === 'gone' ? given.gone('d') : given.downstream({}, { resourceVersion: String(event) });
      const whileAlive = events.includes('gone') ? events.slice(0, events.indexOf('gone')) : events;
      const { resourceVersion, goneAt } = rowOf(given.view, 'objects', 'd');
      expect(resourceVersion).toBe(String([1n, ...whileAlive].sort((a, b) => Number(b - a))[0]));
      expect(goneAt !== null).toBe(events.includes('gone'));
    }),
    { seed: 1 },
  );
});

test('ownership follows the latest version, and outlives the object', () => {
  const owner = (uid) => ({ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', uid });
  const given = new Given()
    .downstream({}, { ownerReferences: [owner('a'), owner('b')] })
    .downstream({}, { ownerReferences: [owner('b'), owner('b')] });
  expect(given.gone('d').view.rows('ownership', 'd')).toEqual([
    {
      uid: 'd',
      ownerUid: 'a',
      ownerKind: 'Deployment.apps',
      ownerName: 'web',
      controller: false,
      endedAs: 'dropped',
    },
    {
      uid: 'd',
      ownerUid: 'b',
      ownerKind: 'Deployment.apps',
      ownerName: 'web',
      controller: false,
      endedAs: 'gone',
    },
  ]);
});

test("another's deletion is not put down to a rule that was only waiting", () => {
  expect(new Given().orphaned().downstream({}, TERMINATING).deletion).toMatchObject({
    state: 'terminating',
    rule: null,
  });
});

test('a deletion has been failing since its first failure, whatever the reason of the last', () => {
  const given = attempted().outcome('failed', 'server-error');
  const { at } = given.deletion;
  expect(given.after(9).attempt().outcome('failed', 'no-reply').deletion).toMatchObject({
    reason: 'no-reply',
    at,
  });
});
