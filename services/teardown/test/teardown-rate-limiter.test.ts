import { expect, test } from 'vitest';
import { ProcessClock, Timeline } from '../../../test/simulation/timeline.ts';
import { TeardownRateLimiter } from '../src/teardown-rate-limiter.ts';

async function turnsAtMs(count, before = (_limiter) => {}) {
  const timeline = new Timeline();
  const limiter = new TeardownRateLimiter(new ProcessClock(timeline), 2);
  const { signal } = new AbortController();
  const times = [];
  before(limiter);
  for (let turn = 0; turn < count; turn += 1)
    void limiter.turn(signal).then(() => times.push(timeline.nowMs));
  await timeline.advance(10_000);
  return times;
}

test("two seconds' worth of requests go at once, and the rest at the rate", async () => {
  expect(await turnsAtMs(7)).toEqual([0, 0, 0, 0, 0, 500, 1000]);
});

test('once the server has throttled a request, all the others wait, and keep to the rate', async () => {
  const throttled = { type: 'failed', reason: 'throttled', message: 'Later.', retryAfterMs: 3000 };
  expect(await turnsAtMs(3, (limiter) => limiter.slowDownAfter(throttled))).toEqual([3000, 3500, 4000]);
});
