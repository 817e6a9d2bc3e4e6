import { CONTROLLERS } from '@sexton/controllers';
import { expect, test } from 'vitest';
import { importMutated } from '../../support/bundle.ts';
import { IS_FULL } from '../../support/size.ts';

/** Tests thirty seeds, or in a full run a hundred. Each file that calls this has a core to itself. */
export async function testSeeds(first: number) {
  // Bundled, because the test runner's module wrapper would triple the time.
  const { simulate } = await importMutated('test/simulation/simulate.ts', `seeds-${first}`, []);

  test.each(
    IS_FULL
      ? [
          [50, first],
          [50, first + 50],
        ]
      : [[30, first]],
  )('the guarantees hold under the %i seeds from %i', async (count, from) => {
    const totals = { deletions: 0, writes: 0 };
    const senders = new Set();
    for (let seed = from; seed < from + count; seed += 1) {
      const { violations, deletedBySexton, writes, requests } = await simulate(seed);
      expect(violations, `npm run simulate -- --from ${seed} --seeds 1 --log`).toEqual([]);
      totals.deletions += deletedBySexton.size;
      totals.writes += writes;
      for (const { controller } of requests) senders.add(controller);
    }
    expect(Math.min(totals.deletions, totals.writes)).toBeGreaterThan(2 * count);
    expect(senders).toEqual(
      new Set(CONTROLLERS.map(({ name }) => name).filter((name) => name !== 'reconcile')),
    );
  });

  test('a seed gives the same log every time, and another seed gives another', async () => {
    const hashOf = async (seed) => (await simulate(first + seed)).database.head.hash;
    const hashes = [await hashOf(7), await hashOf(8)];
    expect([await hashOf(7), await hashOf(8)]).toEqual(hashes);
    expect(hashes[0]).not.toBe(hashes[1]);
  });
}
