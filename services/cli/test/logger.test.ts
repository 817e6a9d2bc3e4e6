import { expect, test } from 'vitest';
import { rateLimited } from '../src/text/logger.ts';

test('a warning that repeats is logged once a minute, with a count, and other warnings still get through', () => {
  let nowMs = 0;
  const lines = [];
  const logger = rateLimited({ warn: (fields) => lines.push(fields) }, () => nowMs);
  for (let uid = 0; uid < 1000; uid += 1) logger.warn({ reason: 'forbidden', uid }, 'Failed.');
  logger.warn({ reason: 'throttled' }, 'Failed.');
  nowMs = 60_000;
  logger.warn({ reason: 'forbidden' }, 'Failed.');
  expect(lines).toEqual([
    { reason: 'forbidden', uid: 0 },
    { reason: 'throttled' },
    { reason: 'forbidden', repeats: 999 },
  ]);
});

test('news of every kind at once is logged for the first five', () => {
  const kinds = [];
  const logger = rateLimited({ warn: ({ kind }) => kinds.push(kind) }, () => 0);
  for (const kind of 'aabcdefgh') logger.warn({ kind, reason: 'unreachable' }, 'Blind.');
  expect(kinds.join('')).toBe('abcde');
});
