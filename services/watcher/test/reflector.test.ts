import { expect, test } from 'vitest';
import { Reflector } from '../src/reflector.ts';
import { configMap, failed, page, SCOPE, watching } from './watching.ts';

/** Starts a reflector, with a cursor at this version if one is given, and lets it run for a while. */
async function runFor(seconds: number, { context, signal, timeline }, resourceVersion?: string) {
  const cursor = resourceVersion && {
    kind: 'ConfigMap',
    namespace: '',
    epoch: context.epoch,
    resourceVersion,
    at: timeline.now(),
  };
  new Reflector(context, SCOPE, cursor || undefined, signal).run();
  await timeline.advance(seconds * 1000);
}
const requestsOf = (mock, field) => mock.mock.calls.map(([, request]) => request[field]);

test('with no cursor it lists, watches from the version of the list, and saves the cursor with the events', async () => {
  const given = await watching();
  given.cluster.list.mockResolvedValueOnce(page(10, [configMap('a', 5)]));
  given.cluster.watch.mockImplementationOnce(
    given.watchOf(
      { type: 'changed', object: configMap('b', 11), resourceVersion: '11' },
      { type: 'deleted', object: configMap('a', 12), resourceVersion: '12' },
      { type: 'bookmark', resourceVersion: '15' },
    ),
  );

  await runFor(31, given);

  expect(requestsOf(given.cluster.watch, 'resourceVersion')).toEqual(['10', '15']);
  expect(await given.existing()).toEqual(['b']);
  expect(await given.cursor()).toMatchObject({ resourceVersion: '15' });
  expect(await given.coverage()).toMatchObject({ state: 'live' });
});

test('with a cursor it only probes, and is live once a short watch has ended on time', async () => {
  const given = await watching();

  await runFor(0.5, given, '8');
  expect(await given.coverage()).toBeUndefined();

  await given.timeline.advance(1000);
  expect(await given.entries('coverage')).toMatchObject([{ state: 'live', resumed: true }]);
  expect(requestsOf(given.cluster.list, 'limit')).toEqual([1]);
});

test('a server that is behind the cursor starts a new epoch', async () => {
  const given = await watching();

  await runFor(0, given, '50');

  expect(await given.entries('epoch-started')).toMatchObject([
    { detail: 'ConfigMap went back from version 50 to 10.' },
  ]);
});

test('an expired cursor is replaced by a new list', async () => {
  const given = await watching();
  given.cluster.watch.mockResolvedValueOnce({ type: 'expired' });

  await runFor(5, given, '8');

  expect(requestsOf(given.cluster.list, 'limit')).toEqual([1, 500]);
  expect((await given.entries('coverage')).map(({ state }) => state)).toEqual(['syncing', 'live']);
});

test.each([
  [1, ['live']],
  // A kind that was blind resumes from its cursor, and is then listed again.
  [2, ['blind', 'live', 'live']],
])('%i failed watches in a row give the states %j', async (failures, states) => {
  const given = await watching();
  for (let count = 0; count < failures; count += 1)
    given.cluster.watch.mockResolvedValueOnce(failed('no-reply'));

  await runFor(5, given, '8');

  expect((await given.entries('coverage')).map(({ state }) => state)).toEqual(states);
});

test('a forbidden kind is blind with both missing verbs, and is live within 30 seconds of a grant', async () => {
  const given = await watching();
  for (const verb of ['list', 'watch']) given.cluster[verb].mockResolvedValue(failed('forbidden'));

  await runFor(300, given);
  expect(await given.entries('coverage')).toMatchObject([
    { state: 'blind', missingVerbs: ['list', 'watch'] },
  ]);

  for (const verb of ['list', 'watch']) given.cluster[verb].mockReset();
  await given.timeline.advance(30_000);
  expect(await given.coverage()).toMatchObject({ state: 'live' });
});

test('a list that gets no reply is tried again in smaller pages', async () => {
  const given = await watching();
  given.cluster.list.mockResolvedValueOnce(failed('no-reply')).mockResolvedValueOnce(failed('no-reply'));

  await runFor(5, given);

  expect(requestsOf(given.cluster.list, 'limit')).toEqual([500, 125, 31]);
});

test('a kind whose list has no version is polled, and never watched', async () => {
  const given = await watching();
  given.cluster.list.mockResolvedValue(page(''));

  await runFor(31, given);

  expect(given.cluster.list).toHaveBeenCalledTimes(3);
  expect(given.cluster.watch).not.toHaveBeenCalled();
  expect(await given.coverage()).toMatchObject({ state: 'live' });
});

test('short watch mode ends a long watch, and starts short ones', async () => {
  const given = await watching();
  await runFor(5, given);

  given.context.shortWatchMode.set(true);
  await given.timeline.advance(1500);

  expect(requestsOf(given.cluster.watch, 'timeoutMs')).toEqual([30_000, 1000, 2000]);
});
