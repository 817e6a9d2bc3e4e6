import fc from 'fast-check';
import jsonPatch from 'fast-json-patch';
import { expect, test } from 'vitest';
import { driftOf } from '../src/generate/drift.ts';

const patched = (wanted, earlier, live) =>
  jsonPatch.applyPatch(live, structuredClone(driftOf(wanted, [earlier], live)), true, false).newDocument;
const containers = (...items) => ({ containers: items });
const [APP, SIDECAR] = [
  { name: 'app', image: 'a:1' },
  { name: 'mesh', image: 'm' },
];

test.each([
  ['a default', { spec: { a: 1 } }, { spec: { a: 1, b: 2 } }],
  [
    "another's toleration with the same key",
    { tolerations: [{ key: 'gpu', effect: 'NoSchedule' }] },
    {
      tolerations: [
        { key: 'gpu', effect: 'NoExecute' },
        { key: 'gpu', effect: 'NoSchedule' },
      ],
    },
  ],
  [
    "another's port with the same number",
    { ports: [{ containerPort: 53 }] },
    {
      ports: [
        { containerPort: 53, protocol: 'UDP' },
        { containerPort: 53, protocol: 'TCP' },
      ],
    },
  ],
  ['an injected container', containers(APP), containers(SIDECAR, { ...APP, imagePullPolicy: 'Always' })],
  ["another's finalizer", { finalizers: ['a'] }, { finalizers: ['b', 'a'] }],
])('%s is no drift', (_name, wanted, live) => {
  expect(driftOf(wanted, [wanted], live)).toEqual([]);
});

test.each([
  [
    'an added subject is taken out',
    { subjects: [{ name: 'a' }] },
    undefined,
    { subjects: [{ name: 'a' }, { name: 'b' }] },
    { subjects: [{ name: 'a' }] },
  ],
  [
    'an image changes beside a sidecar',
    containers({ ...APP, image: 'a:2' }),
    containers(APP),
    containers(SIDECAR, { ...APP, tty: true }),
    containers(SIDECAR, { ...APP, image: 'a:2', tty: true }),
  ],
  [
    'a container leaves, and the sidecar stays',
    containers({ name: 'new' }),
    containers(APP),
    containers(APP, SIDECAR),
    containers({ name: 'new' }, SIDECAR),
  ],
  [
    "the last label leaves, and another's stays",
    {},
    { labels: { 'a/b': '1' } },
    { labels: { 'a/b': '1', theirs: '2' } },
    { labels: { theirs: '2' } },
  ],
  [
    'a peer that was widened is narrowed again',
    { from: [{ podSelector: {} }] },
    undefined,
    { from: [{ podSelector: {}, namespaceSelector: {} }] },
    { from: [{ podSelector: {} }] },
  ],
  [
    'so is a selector',
    { podSelector: {} },
    undefined,
    { podSelector: { matchLabels: { a: 'b' } } },
    { podSelector: {} },
  ],
  [
    "a Service's one port is put back",
    { ports: [{ port: 80 }] },
    undefined,
    { ports: [{ port: 81 }] },
    { ports: [{ port: 80 }] },
  ],
  [
    'items change places, and keep what others gave them',
    containers({ name: 'b' }, APP),
    containers(APP, { name: 'b' }),
    containers(SIDECAR, { ...APP, tty: true }, { name: 'b' }),
    containers(SIDECAR, { name: 'b' }, { ...APP, tty: true }),
  ],
  [
    'a probe leaves with its defaults',
    {},
    { probe: { path: '/' } },
    { probe: { path: '/', timeout: 1 } },
    {},
  ],
  [
    'a field leaves an item of a list',
    { rules: [{ a: 1 }] },
    { rules: [{ a: 1, b: 2 }] },
    { rules: [{ a: 1, b: 2 }] },
    { rules: [{ a: 1 }] },
  ],
])('%s', (_name, wanted, earlier, live, expected) => {
  expect(patched(wanted, earlier ?? wanted, live)).toEqual(expected);
});

test('a patch always applies, and leaves no drift', () => {
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(fc.constantFrom('a', 'x/y~', 'name', 'labels', 'env', 'finalizers'), tie('value'), {
      noNullPrototype: true,
    }),
    named: fc.record({ name: fc.constantFrom('a', 'b', 'c'), value: fc.nat(2) }, { noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', 'b', 1),
      tie('map'),
      fc.array(tie('named'), { maxLength: 3 }),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }));
  fc.assert(
    fc.property(map, map, map, (wanted, earlier, live) => {
      expect(driftOf(wanted, [wanted], patched(wanted, earlier, live))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
