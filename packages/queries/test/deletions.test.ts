import { expect, test } from 'vitest';
import { auditEvent } from '../../../test/support/audit-events.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { extractDeletes } from '../src/actors/to-request.ts';
import { listDeletions } from '../src/deletions.ts';

async function list(given: GivenStore, query = {}) {
  return listDeletions((await given.save()).store, given.time, query);
}
const namesIn = ({ items }) => items.map(({ name }) => name);

/** `old` went two hours ago, `web-1` and `web-2` have just gone, and a rule is about to delete `d`. */
const mixed = () =>
  new GivenStore().deleted(['old']).after(7200).deleted(['web-1']).deleted(['web-2'], 'shop').orphaned();

test('each object is listed once in its current state, the latest change first', async () => {
  const { items } = await list(mixed(), { kind: 'ConfigMap' });
  expect(items.map(({ name, state, rule }) => [name, state, rule])).toEqual([
    ['d', 'pending', 'r'],
    ['web-2', 'observed', null],
    ['web-1', 'observed', null],
    ['old', 'observed', null],
  ]);
});

test.each([
  [{ kind: 'ServiceAccount' }, ['owner']],
  [{ namespace: 'shop' }, ['web-2']],
  [{ name: 'web' }, ['web-2', 'web-1']],
  [{ state: 'pending,held' }, ['d']],
  [{ rule: 'r' }, ['d']],
  [{ until: '1h' }, ['old']],
  [{ since: '1h', kind: 'ConfigMap' }, ['d', 'web-2', 'web-1']],
])('the filter %j gives %j', async (query, names) => {
  expect(namesIn(await list(mixed(), query))).toEqual(names);
});

test.each([
  [{ since: '1h', until: '2h' }, 'is before the time to start from'],
  [{ since: 'yesterday' }, 'Cannot read "yesterday" as a duration'],
  [{ state: 'hold' }, 'Did you mean "held"?'],
  [{ causes: true, limit: 1001 }, 'With causes, the limit must be from 1 to 1000.'],
])('the query %j is refused', async (query, message) => {
  await expect(list(mixed(), query)).rejects.toThrow(message);
});

test('a deletion between two pages does not repeat or hide a row, and `after` finds it', async () => {
  const given = new GivenStore().deleted('abc');
  const first = await list(given, { limit: 2 });

  given.deleted('x');

  expect(namesIn(first)).toEqual(['c', 'b']);
  expect(await list(given, { limit: 2, cursor: first.next })).toMatchObject({
    items: [{ name: 'a' }],
    next: null,
  });
  expect(namesIn(await list(given, { after: first.position }))).toEqual(['x']);
});

test('the filter by actor keeps what a matching user deleted', async () => {
  const given = new GivenStore().deleted('ab');
  for (const [username, name] of [
    ['alice@example.com', 'a'],
    ['bob@example.com', 'b'],
  ])
    given.record({ type: 'audit', ...extractDeletes(auditEvent(given.now, username, { name })).requests[0] });

  expect(namesIn(await list(given, { actor: 'ALICE' }))).toEqual(['a']);
});

test('the reply says what Sexton cannot see', async () => {
  const { unseen } = await list(new GivenStore().coverage('ConfigMap', 'blind'), { kind: 'Pod' });
  expect(unseen.map(({ code }) => code)).toEqual(['not-recording', 'blind', 'unwatched']);
});
