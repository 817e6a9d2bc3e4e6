import { expect, test } from 'vitest';
import { concurrencyLimit } from '../src/concurrency-limit.ts';

test('a task over the limit gets a 429, and a task that fails frees its place', async () => {
  const limit = concurrencyLimit(1, 'exports');
  const failing = limit(() => Promise.reject(new Error('It failed.'))).catch(({ message }) => message);

  await expect(limit(async () => 'done')).rejects.toMatchObject({ status: 429, code: 'busy' });
  expect(await failing).toBe('It failed.');
  expect(await limit(async () => 'done')).toBe('done');
});
