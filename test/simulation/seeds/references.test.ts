import { expect, test } from 'vitest';
import { importMutated } from '../../support/bundle.ts';
import { sized } from '../../support/size.ts';

const FIRST = 100_000;

test('the guarantees hold for rules that go by references, labels and times', async () => {
  const { simulate } = await importMutated('test/simulation/simulate.ts', 'references', []);
  const rules = new Set();
  for (let seed = FIRST; seed < FIRST + sized(150); seed += 1) {
    const { violations, records } = await simulate(seed);
    expect(violations, `npm run simulate -- --from ${seed} --seeds 1 --log`).toEqual([]);
    for (const { type, data } of records) if (type === 'attempt') rules.add(data.rule);
  }
  expect(rules).toEqual(new Set(['unused', 'selected', 'ephemeral']));
});
