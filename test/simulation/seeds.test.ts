import { expect, test } from 'vitest';
import { importMutated } from '../support/bundle.ts';

// Bundled, because the test runner's module wrapper would triple the time.
const { simulate } = await importMutated('test/simulation/simulate.ts', 'unchanged', []);

test.each([0, 50, 100, 150])('the guarantees hold under the 50 seeds from %i', async (from) => {
  let deletions = 0;
  for (let seed = from; seed < from + 50; seed += 1) {
    const { violations, deletedBySexton } = await simulate(seed);
    expect(violations, `npm run simulate -- --from ${seed} --seeds 1 --log`).toEqual([]);
    deletions += deletedBySexton.size;
  }
  expect(deletions).toBeGreaterThan(100);
});

test('a seed gives the same log every time, and another seed gives another', async () => {
  const hashOf = async (seed) => (await simulate(seed)).database.head.hash;
  expect(await hashOf(7)).toBe(await hashOf(7));
  expect(await hashOf(8)).not.toBe(await hashOf(7));
});
