import { expect, test } from 'vitest';
import { causeOf } from '../src/writes.ts';

const failed = (message, recorded) => ({
  type: 'sent',
  reply: { type: 'failed', reason: 'forbidden', message },
  outcome: { failure: { reason: 'forbidden', message: recorded } },
});
const OPENED = { item: { opened: [['/data/password', 'canary']] } };

test('a refusal that may quote opened values is withheld, and any other is shown', () => {
  const cause = causeOf(failed('"canary" is too short.', 'Withheld.'), OPENED);
  expect(cause).toMatch(/forbidden.*--dry-run=server/);
  expect(cause).not.toContain('canary');
  expect(causeOf(failed('No route.', 'No route.'), OPENED)).toBe('No route.');
  expect(causeOf(failed('Not yours.', 'Withheld.'), { item: {} })).toBe('Not yours.');
});
