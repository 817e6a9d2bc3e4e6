import { expect, test } from 'vitest';
import { toObservation } from '../src/objects/observation.ts';

const INFO = { kind: 'Widget.example.com', version: 'v1' };
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

function recorded(fieldsV1, spec, { subresource, ownerReferences } = {}) {
  const metadata = {
    uid: 'u',
    name: 'w',
    resourceVersion: '1',
    ownerReferences,
    managedFields: [{ fieldsV1, subresource }],
  };
  const { body } = toObservation(INFO, JSON.parse(JSON.stringify({ metadata, spec })), []);
  return JSON.parse(body).metadata.managedFields[0].fieldsV1;
}

const FIELDS = {
  'f:spec': {
    '.': {},
    'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {}, 'f:name': {} } },
    'f:tags': { 'v:"a"': {} },
  },
};
const SPEC = { ports: [{ port: 80, protocol: 'TCP', name: 'http' }], tags: ['a'] };

test('a field set is recorded, unless it is of a status or the object has a controller', () => {
  expect([
    recorded(FIELDS, SPEC),
    recorded(FIELDS, SPEC, { subresource: 'status' }),
    recorded(FIELDS, SPEC, { ownerReferences: [{ controller: true }] }),
  ]).toEqual([FIELDS, undefined, undefined]);
});

test.each([
  ['a set', { [`v:"${TOKEN}"`]: {}, 'v:"a"': {} }, [TOKEN, 'a'], { 'v:"a"': {} }],
  [
    'a map',
    { 'k:{"password":"hunter22"}': { '.': {} }, 'i:0': {} },
    [{ password: 'hunter22' }],
    { 'i:0': {} },
  ],
])('a secret that names an item of %s is left out of the field set too', (_name, members, items, kept) => {
  expect(recorded({ 'f:spec': { 'f:items': members } }, { items })).toEqual({
    'f:spec': { 'f:items': kept },
  });
});

test('a field set cannot nest deeper than its object', () => {
  const deep = JSON.parse(`${'{"f:spec":'.repeat(1000)}{}${'}'.repeat(1000)}`);
  expect(recorded(deep, { spec: 1 })).toBeUndefined();
});
