import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { readTimeline } from '../src/timeline.ts';

async function timelineOf(given: GivenStore, query = {}, visible?) {
  return readTimeline((await given.save()).store, given.time, query, visible);
}

/** Two deletions in the first minute, and one in another namespace half an hour later. The log is an hour old. */
const anHour = () => new GivenStore().after(5).deleted('ab').after(1800).deleted('c', 'shop').after(1795);

test('deletions are counted in slices, and empty slices are left out', async () => {
  expect(await timelineOf(anHour())).toMatchObject({
    stepMs: 30_000,
    slices: [
      { at: '2030-01-01T00:00:00.000Z', counts: { observed: 2 } },
      { at: '2030-01-01T00:30:00.000Z', counts: { observed: 1 } },
    ],
  });
});

test('the period is cut to what the log covers', async () => {
  expect(await timelineOf(anHour(), { since: '7d', until: '2031-01-01T00:00:00Z' })).toMatchObject({
    from: '2030-01-01T00:00:00.000Z',
    to: '2030-01-01T01:00:00.000Z',
  });
});

test("a caller's counts leave out other scopes, and the objects that are excluded by uid", async () => {
  const visible = { includes: ({ namespace }) => namespace === 'apps', excludedUids: async () => ['a'] };
  const { slices } = await timelineOf(anHour(), {}, visible);

  expect(slices.map(({ counts }) => counts)).toEqual([{ observed: 1 }]);
});

test('a time in which a kind was blind is a gap, unless the query is for another kind', async () => {
  const given = new GivenStore()
    .after(60)
    .heartbeat()
    .coverage('ConfigMap', 'blind')
    .after(20)
    .heartbeat()
    .coverage('ConfigMap', 'live');
  const blindGaps = async (query) =>
    (await timelineOf(given, query)).gaps.filter(({ code }) => code === 'blind');

  expect(await blindGaps({})).toMatchObject([{ kind: 'ConfigMap', to: '2030-01-01T00:01:20.000Z' }]);
  expect(await blindGaps({ kind: 'ServiceAccount' })).toEqual([]);
});
