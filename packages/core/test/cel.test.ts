import { expect, test } from 'vitest';
import { evaluateCondition } from '../src/cel/evaluate.ts';

const object = {
  items: Array.from({ length: 1000 }, (_, index) => index),
  text: 'x'.repeat(500_000),
  map: { a: 'b' },
};
const evaluate = (source) => evaluateCondition(source, object, []);

test.each([
  'object.items.all(i, i >= 0) && object.items.map(i, i * 2).filter(i, i > 9).size() == 995',
  "object.text.matches('^x+$') && object.text.startsWith('x')",
  "has(object.map.a) && 'a' in object.map && object.map['a'] == 'b' && object.map == {'a': 'b'}",
  "strings.quote('a') == '\"a\"' && 'a,b'.split(',')[1].upperAscii() == 'B'",
  "(object.missing == 1 || true) && type(1) == int && timestamp('2030-01-01T00:00:00Z') - duration('1h') < timestamp('2031-01-01T00:00:00Z')",
])('metering leaves this true: %s', (source) => {
  expect(evaluate(source)).toEqual({ type: 'value', value: true });
});

test.each([
  ['loops within loops', 'object.items.all(a, object.items.all(b, object.items.all(c, true)))'],
  ['the same, with the error swallowed', 'object.items.exists(a, object.items.exists(b, false)) || true'],
  ['a long text in a loop', "object.items.all(i, !object.text.contains('y'))"],
  ['a text that doubles', `['x']${'.map(s, s + s)'.repeat(40)}.size() == 1`],
  ['a list that doubles', `[1]${'.map(l, [l, l])'.repeat(60)} == []`],
  ['a map that doubles', `[1]${".map(m, {'a': m, 'b': m})".repeat(60)} == []`],
])('%s costs too much', (_, source) => {
  expect(evaluate(source)).toEqual({ type: 'error', message: expect.stringContaining('costs more than') });
});
