import { ProcessClock, Timeline } from '@sexton/simulator';
import { expect, test } from 'vitest';
import { COMMAND_PACE, RateLimiter } from '../src/runtime/rate-limiter.ts';

function limited(requestsPerSecond) {
  const timeline = new Timeline();
  const limiter = new RateLimiter(new ProcessClock(timeline), requestsPerSecond);
  const stop = new AbortController();
  const turnsAtMs = [];
  const ask = (requests = 1) =>
    void limiter.turn(stop.signal, { requests }).then((isTurn) => turnsAtMs.push(isTurn && timeline.nowMs));
  return { timeline, limiter, stop, turnsAtMs, ask };
}

test('turns are evenly spaced, a batch pays for each request, and idle time earns nothing', async () => {
  const { timeline, turnsAtMs, ask } = limited(10);
  await timeline.advance(5000);
  for (const requests of [1, 3, 1]) ask(requests);
  await timeline.advance(1000);
  expect(turnsAtMs).toEqual([5000, 5100, 5400]);
});

test.each([
  [1, 1],
  [50, 2],
  [1000, 50],
])('at %i requests a second, %i may share a turn', (requestsPerSecond, burst) => {
  expect(limited(requestsPerSecond).limiter.burst).toBe(burst);
});

test.each([
  ['throttled', 3000, [0, 3000, 3100]],
  ['throttled', 3_600_000, [0, 60_000, 60_100]],
  ['server-error', 3000, [0, 100, 200]],
])(
  'after %s with a Retry-After of %i ms, those who were waiting go at %j',
  async (reason, retryAfterMs, expected) => {
    const { timeline, limiter, turnsAtMs, ask } = limited(10);
    for (const requests of [1, 1, 1]) ask(requests);
    await timeline.advance(0);
    limiter.slowDownAfter({ type: 'failed', reason, message: 'No.', retryAfterMs });
    await timeline.advance(100_000);
    expect(turnsAtMs).toEqual(expected);
  },
);

test('whoever is told to stop while waiting gets no turn', async () => {
  const { timeline, stop, turnsAtMs, ask } = limited(1);
  for (const requests of [1, 1]) ask(requests);
  await timeline.advance(10);
  stop.abort();
  await timeline.advance(0);
  expect(turnsAtMs).toEqual([0, false]);
});

test('an urgent request takes the next free turn, and the rate stays as it is', async () => {
  const { timeline, limiter, stop, turnsAtMs, ask } = limited(10);
  for (const requests of [1, 1, 1, 1]) ask(requests);
  const urgent = limiter.turn(stop.signal, { isUrgent: true }).then(() => timeline.nowMs);
  await timeline.advance(1000);
  expect([await urgent, turnsAtMs]).toEqual([200, [0, 100, 300, 400]]);
});

test('what is given back of a turn goes to the next', async () => {
  const { timeline, limiter, turnsAtMs, ask } = limited(10);
  ask(5);
  limiter.giveBack(3);
  ask();
  await timeline.advance(1000);
  expect(turnsAtMs).toEqual([0, 200]);
});

test('one that leaves from the middle of the line holds up no other', async () => {
  const { timeline, limiter, turnsAtMs, ask } = limited(10);
  const leaving = new AbortController();
  for (const requests of [1, 1]) ask(requests);
  const left = limiter.turn(leaving.signal);
  ask();
  leaving.abort();
  expect(await left).toBe(false);
  await timeline.advance(1000);
  expect(turnsAtMs).toEqual([0, 100, 200]);
});

test('turns that are given back after a slow commit do not raise the rate', async () => {
  const { timeline, limiter, turnsAtMs, ask } = limited(50);
  for (let job = 0; job < 256; job += 1) ask();
  await timeline.advance(2000);
  limiter.giveBack(100);
  await timeline.advance(10_000);
  expect(turnsAtMs.filter((atMs) => atMs > 2000 && atMs <= 3000).length).toBeLessThanOrEqual(52);
});

async function commandTurnsAtMs(count, before = (_limiter) => {}) {
  const timeline = new Timeline();
  const limiter = new RateLimiter(new ProcessClock(timeline), 2, COMMAND_PACE);
  const { signal } = new AbortController();
  const times = [];
  before(limiter);
  for (let turn = 0; turn < count; turn += 1)
    void limiter.turn(signal).then(() => times.push(timeline.nowMs));
  await timeline.advance(10_000);
  return times;
}

test("two seconds' worth of a command's requests go at once, and the rest at the rate", async () => {
  expect(await commandTurnsAtMs(7)).toEqual([0, 0, 0, 0, 0, 500, 1000]);
});

test('once the server has throttled a command, all the others wait, and keep to the rate', async () => {
  const throttled = { type: 'failed', reason: 'throttled', message: 'Later.', retryAfterMs: 3000 };
  expect(await commandTurnsAtMs(3, (limiter) => limiter.slowDownAfter(throttled))).toEqual([
    3000, 3500, 4000,
  ]);
});
