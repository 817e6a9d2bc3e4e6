import { expect, test } from 'vitest';
import { PROJECT } from '../src/kinds/kind.ts';
import { isWatched } from '../src/kinds/watched.ts';
import { hasStandIn } from '../src/objects/identity.ts';
import { toObservationOfAny } from '../src/objects/observation.ts';

const info = { kind: 'Profile.example.com', version: 'v1', namespaced: false, verbs: ['list', 'watch'] };
const factsOf = (metadata, spec = {}) => toObservationOfAny(info, { metadata, spec }, [])?.facts;

test.each([
  [{ name: 'a', uid: 'u', resourceVersion: '1' }, false],
  [{ name: 'a', resourceVersion: '1' }, true],
  [{ name: 'a', uid: '', resourceVersion: '1' }, true],
  [{ name: 'a', uid: 'u' }, true],
])('%j has a stand-in: %s', (metadata, expected) => {
  expect(hasStandIn(factsOf(metadata))).toBe(expected);
});

test('a stand-in uid follows the name and the time of creation, and a stand-in version the content', () => {
  const [first, edited] = [factsOf({ name: 'a' }), factsOf({ name: 'a' }, { size: 2 })];
  expect(factsOf({ name: 'a' })).toEqual(first);
  expect([edited.uid === first.uid, edited.resourceVersion === first.resourceVersion]).toEqual([true, false]);
  for (const other of [{ name: 'b' }, { name: 'a', creationTimestamp: '2030-01-01T00:00:00Z' }])
    expect(factsOf(other).uid).not.toBe(first.uid);
});

test('the body stays as it came, and an object with no name is refused', () => {
  expect(JSON.parse(toObservationOfAny(info, { metadata: { name: 'a' } }, []).body).metadata).toEqual({
    name: 'a',
  });
  expect(factsOf({})).toBeUndefined();
});

test("OpenShift's Projects are not recorded beside their Namespaces", () => {
  const everything = { watch: null, ignore: [], namespaces: [] };
  expect([info, { ...info, kind: PROJECT }].map((each) => isWatched(each, everything, []))).toEqual([
    true,
    false,
  ]);
});
