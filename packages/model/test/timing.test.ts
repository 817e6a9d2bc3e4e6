import { RateLimiter } from '@sexton/engine';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backoffMs } from '../src/time/backoff.ts';
import { parseDuration } from '../src/time/duration.ts';
import { instantOf, parseInstant } from '../src/time/instant.ts';

test('a backoff doubles up to its cap, is spread by jitter, and never undercuts Retry-After', () => {
  const policy = { firstMs: 1000, capMs: 8000 };
  expect([1, 2, 3, 4, 5, 5000].map((failures) => backoffMs(policy, failures, 1))).toEqual([
    1000, 2000, 4000, 8000, 8000, 8000,
  ]);
  expect([0, 0.5].map((random) => backoffMs(policy, 2, random))).toEqual([1000, 1500]);
  const random = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(
      fc.nat(50),
      random,
      fc.nat(600_000),
      (failures, chance, askedMs) => backoffMs(policy, failures, chance, askedMs) >= askedMs,
    ),
    { seed: 1 },
  );
});

test('the rate limiter spaces turns evenly, and all wait when one is throttled', async () => {
  let nowMs = 0;
  const sleep = async (durationMs) => {
    nowMs += durationMs;
  };
  const rateLimiter = new RateLimiter({ now: () => instantOf(nowMs), sleep }, 4);
  const turn = () => rateLimiter.turn(new AbortController().signal).then(() => nowMs);
  expect([await turn(), await turn(), await turn()]).toEqual([0, 250, 500]);
  rateLimiter.slowDownAfter({ reason: 'throttled', retryAfterMs: 3000 });
  expect([await turn(), await turn()]).toEqual([3500, 3750]);
});

test.each([
  ['1h30m', 5_400_000],
  ['2w', 1_209_600_000],
  ['250ms', 250],
  ['0', 0],
  ['7', null],
  ['1.5h', 5_400_000],
  ['1D 12H', 129_600_000],
  ['1M', null],
  ['99999w', null],
  ['', null],
])('the duration "%s" is %s ms', (text, expected) => expect(parseDuration(text)).toBe(expected));

test.each([
  ['2030-01-02', '2030-01-02T00:00:00.000Z'],
  ['2030-01-02 03:04', '2030-01-02T03:04:00.000Z'],
  ['2030-01-02T03:04:05+02:00', '2030-01-02T01:04:05.000Z'],
  ['2030-02-31', null],
  ['yesterday', null],
])('the time "%s" is %s', (text, expected) => expect(parseInstant(text)).toBe(expected));
