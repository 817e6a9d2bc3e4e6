import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { readHistory } from '../src/history.ts';

async function historyOf(given: GivenStore, query = {}) {
  return readHistory((await given.save()).store, given.time, { object: 'configmap/web', ...query });
}
const changesIn = ({ diff }) => diff?.filter((line) => /^[+-]/.test(line));

function edited(...colours) {
  const given = new GivenStore();
  for (const colour of colours) given.after(1).configMap('web', 'apps', { data: { colour } });
  return given;
}

test('each version is a diff against the one before, the latest first', async () => {
  const { items, yaml, next } = await historyOf(edited('red', 'blue'));

  expect(items.map(({ event }) => event)).toEqual(['changed', 'first-seen']);
  expect(changesIn(items[0])).toEqual(['-  colour: red', '+  colour: blue']);
  expect(yaml).toContain('colour: blue');
  expect(next).toBeNull();
});

test('the last version on a page is still compared with the one before it', async () => {
  const given = edited('red', 'blue', 'green');
  const first = await historyOf(given, { limit: 1 });
  const second = await historyOf(given, { limit: 1, cursor: first.next });

  expect(first.items.map(changesIn)).toEqual([['-  colour: blue', '+  colour: green']]);
  expect(second.items.map(changesIn)).toEqual([['-  colour: red', '+  colour: blue']]);
});

test('an object that went unobserved has no last diff, and keeps its last known body', async () => {
  const { items, yaml } = await historyOf(edited('red').gone('web', 'list'));

  expect(items[0]).toMatchObject({ event: 'deleted', diff: null });
  expect(yaml).toContain('colour: red');
});

test('a version names only the field managers whose entries changed', async () => {
  const entry = (manager, time) => ({ manager, operation: 'Update', time });
  const given = new GivenStore();
  for (const time of ['2030-01-01T00:00:00Z', '2030-01-01T00:01:00Z']) {
    const managedFields = [entry('helm', '2030-01-01T00:00:00Z'), entry('kubectl', time)];
    given.see('ConfigMap', { namespace: 'apps', name: 'web', uid: 'web', managedFields });
  }

  expect((await historyOf(given)).items.map(({ managers }) => managers)).toEqual([
    ['kubectl'],
    ['helm', 'kubectl'],
  ]);
});

test('a name that was used twice gives the current object, and points to the earlier one', async () => {
  const given = edited('red')
    .gone('web')
    .after(5)
    .see('ConfigMap', { namespace: 'apps', name: 'web', uid: 'new' });

  expect(await historyOf(given)).toMatchObject({ uid: 'new', otherLives: [{ uid: 'web' }] });
});
