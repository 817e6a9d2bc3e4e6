import { expect, test } from 'vitest';
import { hiddenChanges } from '../src/changes/hidden-changes.ts';

const holding = (manager, time, ...keys) => ({
  manager,
  time,
  fieldsV1: { 'f:data': Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) },
});
const version = (kind, plain, ...managedFields) => ({
  kind,
  redacted: ['/data/a', '/data/b'],
  body: { metadata: { managedFields }, data: { a: '[redacted]', b: '[redacted]', plain } },
});

test.each([
  [
    'a manager takes one over',
    'ConfigMap',
    'new',
    [holding('helm', '1', 'b'), holding('edit', '2', 'a', 'plain')],
    ['data.a edit'],
  ],
  [
    'another manager changes what can be seen',
    'Secret',
    'new',
    [holding('helm', '1', 'a', 'b'), holding('edit', '2', 'plain')],
    [],
  ],
  ['the holder changes what can be seen', 'ConfigMap', 'new', [holding('helm', '2', 'a', 'b', 'plain')], []],
  [
    'the holder of a Secret does that',
    'Secret',
    'new',
    [holding('helm', '2', 'a', 'b', 'plain')],
    ['data.a helm', 'data.b helm'],
  ],
  [
    'the holder changes nothing that can be seen',
    'ConfigMap',
    'old',
    [holding('helm', '2', 'a', 'b', 'plain')],
    ['data.a helm', 'data.b helm'],
  ],
  [
    'the holder writes again within a second',
    'ConfigMap',
    'old',
    [holding('helm', '1', 'a', 'b', 'plain')],
    ['data.a helm', 'data.b helm'],
  ],
  [
    'nobody holds them, as with stringData',
    'Secret',
    'old',
    [holding('helm', '2', 'plain')],
    ['data.a helm', 'data.b helm'],
  ],
])('redacted fields that may have changed when %s', (_, kind, plain, entries, expected) => {
  const before = version(kind, 'old', holding('helm', '1', 'a', 'b', 'plain'));
  const found = hiddenChanges(before, version(kind, plain, ...entries));

  expect(found.map(({ path, managers }) => `${path} ${managers}`)).toEqual(expected);
});
