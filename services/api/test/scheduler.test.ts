import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createScheduler } from '../src/scheduler.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** No query ends until the test finishes it, or its signal aborts. */
function scheduled() {
  const started = [];
  const start = (where, signal?) =>
    new Promise((finish, reject) => {
      started.push({ where, finish });
      signal?.addEventListener('abort', () => reject(signal.reason));
    });
  const onMainThread = () => start('main');
  const client = new AbortController();
  const operations = createScheduler(
    { status: onMainThread, deletions: onMainThread, pause: async () => 'paused' },
    { ask: (_name, _query, signal) => start('thread', signal) },
  )(client.signal);
  return { operations, started, client };
}
const settle = () => vi.advanceTimersByTimeAsync(0);

test.each([
  ['status', undefined, 'main'],
  ['deletions', { limit: 500 }, 'main'],
  ['deletions', { limit: 501 }, 'thread'],
  ['deletions', { causes: true }, 'thread'],
  ['deletions', { actor: 'alice' }, 'thread'],
  ['history', { object: 'configmap/web' }, 'thread'],
  ['replay', {}, 'thread'],
])('%s with %j runs on: %s', async (name, query, where) => {
  const { operations, started } = scheduled();

  operations[name](query);
  await settle();

  expect(started).toMatchObject([{ where }]);
});

test.each([
  ['status', 3],
  ['history', 2],
])('%s runs %i at a time, and a pause does not wait for it', async (name, atOnce) => {
  const { operations, started } = scheduled();
  for (let count = 0; count < 5; count += 1) operations[name]({});
  await settle();

  expect(started).toHaveLength(atOnce);
  expect(await operations.pause(null, 'alice')).toBe('paused');

  started[0].finish();
  await settle();
  expect(started).toHaveLength(atOnce + 1);
});

test('a long query times out, and a replay does not', async () => {
  const { operations, started } = scheduled();
  const replay = operations.replay({});
  const history = operations.history({}).catch(({ message }) => message);

  await vi.advanceTimersByTimeAsync(3_600_000);
  started[0].finish('report');

  expect(await history).toContain('No answer was ready after 50 s.');
  expect(await replay).toBe('report');
});

test.each(['history', 'replay'])('%s is stopped when its client disconnects', async (name) => {
  const { operations, client } = scheduled();
  const reply = operations[name]({});
  await settle();

  client.abort(new Error('The client has left.'));

  await expect(reply).rejects.toThrow('The client has left.');
});
