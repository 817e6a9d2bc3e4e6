import { expect, test } from 'vitest';
import { auditEvent } from '../../../test/support/audit-events.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { extractDeletes } from '../src/actors/to-request.ts';
import { followTransitions, listTransitions } from '../src/transitions.ts';

async function list(given: GivenStore, query = {}) {
  return listTransitions((await given.save()).store, given.time, query);
}

test('every state that a deletion passed through is listed, the oldest first', async () => {
  const given = new GivenStore().orphaned().pause().plan().gone('d');
  const { items } = await list(given, { after: 0, kind: 'ConfigMap' });

  expect(items.map(({ state }) => state)).toEqual(['pending', 'held', 'observed']);
});

test('with no position, the list starts at the head of the log', async () => {
  const given = new GivenStore().deleted('ab');

  expect(await list(given)).toEqual({ items: [], position: given.position, more: false, gap: null });
});

test('a position past the end of the log is reported as a gap', async () => {
  const given = new GivenStore();

  expect(await list(given, { after: 999 })).toMatchObject({
    position: given.position,
    gap: expect.stringContaining('It is another log, or has gone back in time.'),
  });
});

test('a deletion whose audit event comes late is listed once, on the page that has the event', async () => {
  const given = new GivenStore().after(10).deleted('a');
  const before = await list(given, { after: 0, actor: 'alice' });

  given.record({
    type: 'audit',
    ...extractDeletes(auditEvent(given.now, 'alice', { name: 'a' })).requests[0],
  });
  const withEvent = await list(given, { after: before.position, actor: 'alice' });
  const later = await list(given.deleted('b'), { after: withEvent.position, actor: 'alice' });

  expect([before, withEvent, later].map(({ items }) => items.map(({ name }) => name))).toEqual([
    [],
    ['a'],
    [],
  ]);
});

test('a follower gets each change once as the log grows, and ends when it is aborted', async () => {
  const given = new GivenStore().deleted('a');
  const stop = new AbortController();
  const pages = [];

  for await (const { items } of followTransitions(
    (query) => list(given, query),
    { after: 0 },
    given.time,
    stop.signal,
  )) {
    pages.push(items.map(({ name }) => name));
    if (pages.length === 1) given.deleted('bc');
    if (pages.length === 3) stop.abort();
  }

  expect(pages).toEqual([['a'], ['b', 'c'], []]);
});
