import { expect, test } from 'vitest';
import { simulate } from '../simulate.ts';

test.each([
  [1871, "a teardown records an object before the watch shows that name's earlier one"],
  [4481, 'etcd is restored during a break, and the resumed watch misses a kept dependent'],
  [5429, 'a worker empties a slot before the planner has read why'],
  [9795, 'a kept object names an owner in another namespace, and so does not hold it'],
])('seed %i, in which %s', async (seed) => {
  expect((await simulate(seed)).violations).toEqual([]);
});
