import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { listChanges } from '../src/changes/changes.ts';

const ask = async (given, query = {}) => listChanges((await given.save()).store, given.time, query);
const told = ({ items }) => items.map(({ name, change, paths }) => [name, change, ...paths].join(' '));

test('what is older than the period was not created in it, though the log first saw it then', async () => {
  const given = new GivenStore().after(60);
  const see = (name, creationTimestamp, data = {}) =>
    given.after(1).see('ConfigMap', { namespace: 'apps', name, uid: name, creationTimestamp }, { data });
  for (const name of ['still', 'edited', 'removed']) see(name, '2020-01-01T00:00:00Z');
  see('edited', '2020-01-01T00:00:00Z', { a: 'b' }).gone('removed');
  see('new', given.now);
  const reply = await ask(given);

  expect(told(reply)).toEqual(['edited updated data.a', 'new created', 'removed deleted']);
  expect(reply.unseen.map(({ code }) => code)).toContain('start');
});

test('what was created while Sexton was not watching has the time of its creation', async () => {
  const creationTimestamp = '2030-01-01T00:05:00.000Z';
  const given = new GivenStore()
    .after(600)
    .see('ConfigMap', { namespace: 'apps', name: 'a', uid: 'a', creationTimestamp });
  expect((await ask(given)).items).toMatchObject([{ change: 'created', at: creationTimestamp }]);
});

test('a name that is used again is a deletion and a creation', async () => {
  const given = new GivenStore().configMap('web').after(7200).gone('web');
  given.after(1).see('ConfigMap', { namespace: 'apps', name: 'web', uid: '0', creationTimestamp: given.now });

  expect(told(await ask(given))).toEqual(['web deleted', 'web created']);
});

test.each([
  [{ since: '1m', until: '5m' }, 'is before the time to start from'],
  [{ until: '2031-01-01T00:00:00Z' }, 'in the future'],
  [{ since: 'lunch' }, 'Cannot read "lunch"'],
])('%o is refused', async (query, message) => {
  await expect(ask(new GivenStore().after(600), query)).rejects.toThrow(message);
});
