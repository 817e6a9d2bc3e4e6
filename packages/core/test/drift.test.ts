import fc from 'fast-check';
import jsonPatch from 'fast-json-patch';
import { expect, test } from 'vitest';
import { driftOf } from '../src/index.ts';

const patched = (wanted, earlier, live) =>
  jsonPatch.applyPatch(live, structuredClone(driftOf(wanted, [earlier], live)), true, false).newDocument;
const containers = (...items) => ({ containers: items });
const [APP, SIDECAR] = [
  { name: 'app', image: 'a:1' },
  { name: 'mesh', image: 'm' },
];

test.each([
  ['a default', { spec: { a: 1 } }, { spec: { a: 1, b: 2 } }],
  ['a default within a list', { rules: [{ host: 'a' }] }, { rules: [{ host: 'a', port: 80 }] }],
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
  [
    'one port under two protocols is a whole list',
    {
      ports: [
        { port: 53, p: 'TCP' },
        { port: 53, p: 'UDP' },
      ],
    },
    undefined,
    { ports: [{ port: 53, p: 'TCP' }] },
    {
      ports: [
        { port: 53, p: 'TCP' },
        { port: 53, p: 'UDP' },
      ],
    },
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
