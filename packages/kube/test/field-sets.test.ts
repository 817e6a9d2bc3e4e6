import { digList, parseJson } from '@sexton/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseWithoutFieldSets } from '../src/field-sets.ts';

const parse = (line: string) => parseWithoutFieldSets(Buffer.from(line));

function asRecorded(event) {
  for (const entry of digList(event, 'object', 'metadata', 'managedFields')) delete entry?.fieldsV1;
  return event;
}

const key = fc.constantFrom(
  '.',
  'f:data',
  'k:{"name":"é}"}',
  'k:{"port":80}',
  'f:a',
  'f:b',
  'fieldsV1',
  'a\\',
);
const { fieldSet } = fc.letrec((tie) => ({
  fieldSet: fc.oneof({ maxDepth: 3 }, fc.constant({}), fc.dictionary(key, tie('fieldSet'), { maxKeys: 3 })),
}));
const entry = fc.record(
  { manager: fc.constant('m😀'), fieldsV1: fieldSet, subresource: fc.constant('status') },
  { requiredKeys: ['manager'] },
);
const CONTROLLED = { ownerReferences: [{ controller: true }] };
const metadata = fc.record({
  ownerReferences: fc.constant(CONTROLLED.ownerReferences),
  managedFields: fc.array(entry, { maxLength: 3 }),
});
const spec = fc.oneof(
  fc.constant({ size: 1 }),
  fc.record({ metadata }),
  fc.dictionary(fc.constantFrom('V1', '"fieldsV1', 'fieldsV1'), fieldSet),
  metadata.map((each) => JSON.stringify(each)),
);
const line = fc.record({ metadata, spec }).map((object) => JSON.stringify({ type: 'ADDED', object }));

test("an object's own field sets are left out, only if it has a controller", () => {
  const fieldsV1 = { 'f:spec': { 'k:{"name":"a"}': { '.': {} }, 'f:b': {} } };
  const eventWith = (...managedFields) => ({
    object: { metadata: { ...CONTROLLED, managedFields }, spec: {} },
  });
  const free = { object: { metadata: { managedFields: [{ fieldsV1 }] }, spec: CONTROLLED } };

  expect(parse(JSON.stringify(free))).toEqual(free);
  expect(
    parse(JSON.stringify(eventWith({ manager: 'a', fieldsV1 }, { fieldsV1: {}, manager: 'b' }))),
  ).toEqual(eventWith({ manager: 'a' }, { manager: 'b' }));
});

test('all else is as a plain parse gives it, including fields of the same name elsewhere', () => {
  fc.assert(
    fc.property(line, (text) => {
      expect(asRecorded(parse(text))).toEqual(asRecorded(parseJson(text)));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a line that is damaged anywhere is refused exactly when a plain parse refuses it', () => {
  fc.assert(
    fc.property(line, fc.constantFrom('', ...'{}",:\\ 1\t'), fc.nat(1), (text, added, removed) => {
      const characters = [...text];
      for (const index of characters.keys()) {
        const damaged = characters.toSpliced(index, removed, added).join('');
        expect(asRecorded(parse(damaged))).toEqual(asRecorded(parseJson(damaged)));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});
