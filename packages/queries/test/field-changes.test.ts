import { expect, test } from 'vitest';
import { fieldChanges } from '../src/changes/field-changes.ts';

const variables = (...names) => ({ env: names.map((name) => ({ name, value: name })) });

test.each([
  [
    'a key that needs quotes',
    { labels: { 'a.b/c': '1' } },
    { labels: { 'a.b/c': '2' } },
    [['labels["a.b/c"]', '"1"', '"2"']],
  ],
  ['a map that appears', {}, { data: { a: 1 } }, [['data.a', null, '1']]],
  ['an empty map that appears', {}, { emptyDir: {} }, [['emptyDir', null, '{}']]],
  ['an empty map that stays', { emptyDir: {} }, { emptyDir: {} }, []],
  [
    'a named item put in front',
    variables('A'),
    variables('B', 'A'),
    [
      ['env[0].name', null, '"B"'],
      ['env[0].value', null, '"B"'],
    ],
  ],
  [
    'named items in another order',
    { l: [{ name: 'a' }, { name: 'b' }] },
    { l: [{ name: 'b' }, { name: 'a' }] },
    [['l', expect.any(String), expect.any(String)]],
  ],
  ['a list that grows', { args: ['a'] }, { args: ['a', 'b'] }, [['args', '["a"]', '["a","b"]']]],
  [
    'bookkeeping',
    { metadata: { generation: 1, resourceVersion: '1' } },
    { metadata: { generation: 2, resourceVersion: '2' } },
    [],
  ],
])('%s', (_, before, after, expected) => {
  expect(fieldChanges(before, after).map((each) => [each.path, each.before, each.after])).toEqual(expected);
});

test('a field goes to the manager that holds it, and one that is removed to whoever wrote', () => {
  const set = (field) => ({
    'f:spec': { 'f:containers': { 'k:{"name":"app"}': { '.': {}, [`f:${field}`]: {} } } },
  });
  const version = (container, ...managedFields) => ({
    metadata: { managedFields },
    spec: { containers: [{ name: 'app', ...container }] },
  });
  const [helm, ci] = [
    { manager: 'helm', time: '1', fieldsV1: set('tty') },
    { manager: 'ci', time: '1', fieldsV1: set('image') },
  ];
  const before = version({ image: 'a', stdin: true, tty: true }, helm, ci);
  // The same manager wrote twice in one second, so its entry looks the same.
  const after = version({ image: 'b', tty: true }, { ...helm, time: '2' }, ci, {
    manager: 'kubelet',
    subresource: 'status',
  });

  expect(fieldChanges(before, after).map(({ path, managers }) => [path, managers])).toEqual([
    ['spec.containers[0].image', ['ci']],
    ['spec.containers[0].stdin', ['helm']],
  ]);
});

test('scaling to zero leaves no entry, and is not blamed on the controller that then wrote the status', () => {
  const controller = { manager: 'kube-controller-manager', subresource: 'status' };
  const version = (replicas, time) => ({
    metadata: { annotations: { revision: time }, managedFields: [{ ...controller, time }] },
    spec: { replicas },
  });

  expect(
    fieldChanges(version(2, '1'), version(0, '2')).map(({ path, managers }) => [path, managers]),
  ).toEqual([
    ['metadata.annotations.revision', ['kube-controller-manager']],
    ['spec.replicas', []],
  ]);
});
