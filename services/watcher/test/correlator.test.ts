import { plus } from '@sexton/model';
import { expect, test } from 'vitest';
import { Correlator } from '../src/events/correlator.ts';

const START = '2030-01-01T00:00:00.000Z';
const report = (message, uid = 'a') => ({
  about: { kind: 'ConfigMap', namespace: 'n', name: uid, uid },
  type: 'Normal',
  reason: 'Deleted',
  message,
});

test('the same report is counted, and from the tenth that is only alike they are combined', () => {
  const correlator = new Correlator();
  const take = (message, at = START) => ({ ...correlator.take(report(message), at) });
  expect([take('0'), take('0')].map(({ count }) => count)).toEqual([1, 2]);
  const alike = Array.from({ length: 10 }, (_, index) => take(String(index + 1)));
  expect(alike.slice(7).map(({ message, count }) => [message, count])).toEqual([
    ['8', 1],
    ['(combined from similar events): 9', 1],
    ['(combined from similar events): 10', 2],
  ]);
  expect(take('11', plus(START, 601_000)).message).toBe('11');
});

test('an object gets 25 at once and then one in five minutes, whose count has all that were dropped', () => {
  const correlator = new Correlator();
  expect(Array.from({ length: 40 }, () => correlator.take(report('x'), START)).filter(Boolean)).toHaveLength(
    25,
  );
  expect(correlator.take(report('x', 'other'), START)).not.toBeNull();
  const later = plus(START, 300_000);
  expect([correlator.take(report('x'), later)?.count, correlator.take(report('x'), later)]).toEqual([
    41,
    null,
  ]);
});
