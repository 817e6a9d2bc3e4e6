import { expect, test } from 'vitest';
import { budgetFor } from '../src/cel/budget.ts';
import { evaluateCondition } from '../src/cel/evaluate.ts';
import { DECIDER_VERSION } from '../src/records/decider-version.ts';
import { ANSWERED, COSTLY, LARGE, SLOW } from './costly-expressions.ts';

const object = {
  items: Array.from({ length: 1000 }, (_, index) => index),
  text: 'x'.repeat(500_000),
  map: { a: 'b' },
};
const evaluate = (source, decider = DECIDER_VERSION) =>
  evaluateCondition(source, object, [], budgetFor(decider));
const overLimit = (steps) => ({ type: 'error', message: `it costs more than ${steps} steps on this object` });

test.each([
  'object.items.all(i, i >= 0) && object.items.map(i, i * 2).filter(i, i > 9).size() == 995',
  "object.text.matches('^x+$') && object.text.startsWith('x')",
  "has(object.map.a) && 'a' in object.map && object.map['a'] == 'b' && object.map == {'a': 'b'}",
  "strings.quote('a') == '\"a\"' && 'a,b'.split(',')[1].upperAscii() == 'B'",
  "object.items[object.items[3]] == 3 && object[true ? 'map' : 'x'].a == 'b' && has(object['m' + 'ap'].a) && {'k' + 'ey': 1}.key == 1",
  '[1, 2].map(a, [3, 4].filter(b, b > a + 2) + [a]) == [[4, 1], [2]] && [1, 2].exists_one(a, a == 2)',
  "!has(object.constructor) && !('toString' in object.map) && 'a-b-c'.replace('-', '$&', 1) == 'a$&b-c'",
  "(object.missing == 1 || true) && type(1) == int && timestamp('2030-01-01T00:00:00Z') - duration('1h') < timestamp('2031-01-01T00:00:00Z')",
])('metering leaves this true: %s', (source) => {
  for (const decider of [1, DECIDER_VERSION])
    expect(evaluate(source, decider)).toEqual({ type: 'value', value: true });
});

test.each([
  ['loops within loops', 'object.items.all(a, object.items.all(b, object.items.all(c, true)))'],
  ['the same, with the error swallowed', 'object.items.exists(a, object.items.exists(b, false)) || true'],
  ['a long text in a loop', "object.items.all(i, !object.text.contains('y'))"],
  ['a text that doubles', `['x']${'.map(s, s + s)'.repeat(40)}.size() == 1`],
  ['a list that doubles', `[1]${'.map(l, [l, l])'.repeat(60)} == []`],
  ['a map that doubles', `[1]${".map(m, {'a': m, 'b': m})".repeat(60)} == []`],
])('%s costs too much', (_, source) => {
  expect(evaluate(source)).toEqual(overLimit(1_000_000));
  expect(evaluate(source, 1)).toEqual(overLimit(200_000));
});

const onLarge = (source, budget = budgetFor(DECIDER_VERSION)) => evaluateCondition(source, LARGE, [], budget);

test.each(ANSWERED)('a large object gets an answer to %s', (source) => {
  expect(onLarge(source)).toEqual({ type: 'value', value: true });
});

test.each(COSTLY)('%s is stopped at the limit', (source) => {
  expect(onLarge(source)).toEqual(overLimit(1_000_000));
});

test.each(SLOW)('each turn of a loop pays for the work of %s', (body, steps) => {
  const budget = budgetFor(DECIDER_VERSION);
  const turns = steps > 10_000 ? 1 : 100;
  const source = `[${Array.from({ length: turns }, (_, turn) => turn)}].all(n, ${body})`;
  expect(onLarge(source, budget)).toEqual({ type: 'value', value: true });
  expect(budget.spent / turns).toBeGreaterThan(steps);
});

// A log replays only if these stay as they are, whatever has run before and whichever version of a library is installed.
test('the cost of an expression never varies', () => {
  const spentBy = (decider) => {
    const budget = budgetFor(decider);
    onLarge("object.few.filter(n, ('app-' + string(n)).matches('^[a-z]+-\\\\d*7$')).size() == 100", budget);
    return budget.spent;
  };
  expect([1, 2, 1, 2].map(spentBy)).toMatchInlineSnapshot(`
    [
      7621.4375,
      79466.033203125,
      7621.4375,
      79466.033203125,
    ]
  `);
});

test('the first decider still answers what only the second finds too costly', () => {
  expect(evaluate("[1, 2, 3].all(i, object.text.upperAscii() != '')", 1)).toEqual({
    type: 'value',
    value: true,
  });
  expect(evaluate("[1, 2, 3].all(i, object.text.upperAscii() != '')")).toEqual(overLimit(1_000_000));
});

test.each([
  ["'a-b-c'.replace('-', '', -1) == 'abc'"],
  ["'ab'.replace('', '-') == '-a-b-' && 'ab'.replace('', '-', 2) == '-a-b'"],
])('replace does what CEL defines, as the first decider did not: %s', (source) => {
  expect([evaluate(source).value, evaluate(source, 1).value]).toEqual([true, false]);
});
