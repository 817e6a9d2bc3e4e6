import { expect, test } from 'vitest';
import { Batcher } from '../src/runtime/batcher.ts';

const fulfilled = (value) => ({ status: 'fulfilled', value });

test('what arrives during one batch makes the next, up to the largest size', async () => {
  const [batches, late] = [[], []];
  const batcher = new Batcher(3, async (items) => {
    if (batches.push(items) === 1) late.push(...[3, 4, 5, 6].map((item) => batcher.submit(item)));
    return items.map((item) => fulfilled(item * 10));
  });
  expect(await Promise.all([batcher.submit(1), batcher.submit(2)])).toEqual([10, 20]);
  await batcher.idle();
  expect(batches).toEqual([[1, 2], [3, 4, 5], [6]]);
  expect(await Promise.all(late)).toEqual([30, 40, 50, 60]);
});

test('an item fails by itself, a batch that throws fails whole, and later batches go on', async () => {
  const batcher = new Batcher(2, async (items) => {
    if (items.includes('throws')) throw 'batch';
    return items.map((item) => (item === 'bad' ? { status: 'rejected', reason: 'item' } : fulfilled(item)));
  });
  const results = await Promise.allSettled(
    ['a', 'bad', 'b', 'throws', 'c'].map((item) => batcher.submit(item)),
  );
  expect(results.map(({ value, reason }) => value ?? reason)).toEqual(['a', 'item', 'batch', 'batch', 'c']);
});

test('a result that is still pending holds up no later batch', async () => {
  const batcher = new Batcher(1, async ([item]) => [
    fulfilled(item === 'slow' ? new Promise(() => {}) : item),
  ]);
  expect(await Promise.race([batcher.submit('slow'), batcher.submit('quick')])).toBe('quick');
});
