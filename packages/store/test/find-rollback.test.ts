import { expect, test } from 'vitest';
import { findRollback } from '../src/rollback/find-rollback.ts';
import { decodeSeenHead, encodeSeenHead } from '../src/rollback/seen-head.ts';

const at = (seconds) => new Date(Date.UTC(2030, 0, 1, 0, 0, seconds)).toISOString();
const STATE = {
  position: 9,
  lastAt: at(60),
  origin: 'a',
  timeline: '1',
  rolledBackAt: null,
  hashes: { 8: 'h8', 9: 'h9' },
};
const seen = (position, more = {}) => ({
  position,
  hash: `h${position}`,
  at: at(60),
  timeline: '1',
  rolledBackAt: null,
  ...more,
});
const PROMOTED = { timeline: '2' };

test.each([
  ['a restart', {}, {}, [], null],
  ['an upgrade', { origin: null, timeline: null }, {}, [], null],
  ['a copy', {}, { origin: 'b' }, [], 'copied'],
  ['a copy that has all that was seen', {}, { origin: 'b' }, [seen(9)], 'copied'],
  ['a copy of an empty store', { position: 0, lastAt: null }, { origin: 'b' }, [], null],
  ['an import', { origin: 'imported' }, {}, [], 'imported'],
  ['a shorter log', {}, {}, [seen(9), seen(10)], 'records-lost'],
  ['a log that has since grown another way', {}, {}, [seen(8, { hash: 'other' })], 'records-lost'],
  ['a seen head that was since pruned', {}, {}, [seen(3)], null],
  ['a loss that was recorded already', { rolledBackAt: at(50) }, {}, [seen(10)], null],
  ['a loss of that very record', {}, {}, [seen(10, { rolledBackAt: at(50) })], 'records-lost'],
  ['a promotion with no witness', {}, PROMOTED, [], 'promoted'],
  ['a promotion that kept the last head', {}, PROMOTED, [seen(9)], null],
  ['a promotion just after an append that was not yet seen', {}, PROMOTED, [seen(8, { at: at(58) })], null],
  ['a promotion whose witness had stopped looking', {}, PROMOTED, [seen(8, { at: at(20) })], 'promoted'],
  ['a promotion whose witness saw another timeline', {}, PROMOTED, [seen(9, { timeline: '0' })], 'promoted'],
  ['a promotion on which two witnesses differ', {}, PROMOTED, [seen(9), seen(10)], 'records-lost'],
])('%s', (_, state, actual, seenHeads, expected) => {
  expect(findRollback({ ...STATE, ...state }, { origin: 'a', timeline: '1', ...actual }, seenHeads)).toBe(
    expected,
  );
});

test('seen heads sort as text, by rollback and then by position', () => {
  const inOrder = [
    seen(9),
    seen(9, { at: at(61) }),
    seen(10),
    seen(2, { rolledBackAt: at(1), timeline: '' }),
  ];
  expect(inOrder.map(encodeSeenHead).toReversed().sort().map(decodeSeenHead)).toEqual(inOrder);
  expect([decodeSeenHead(null), decodeSeenHead('something else')]).toEqual([undefined, undefined]);
});
