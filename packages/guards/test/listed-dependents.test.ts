import { expect, test } from 'vitest';
import { listedDependents } from '../src/radius/listed-dependents.ts';

test('a list is read once, however many owners ask for their dependents', () => {
  let reads = 0;
  const members = [['a'], ['b', 'a', 'a'], []].map((owners, uid) => ({
    uid,
    get ownerUids() {
      reads += 1;
      return owners;
    },
  }));
  const found = ['a', 'b', 'c'].map((owner) => listedDependents(members, owner).map(({ uid }) => uid));
  expect(found).toEqual([[0, 1], [1], []]);
  expect(reads).toBe(members.length);
});
