import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../src/index.ts';

/** The definition, with no thought for speed. */
function spelling(value): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value)) return `[${value.map(spelling)}]`;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${spelling(value[key])}`)}}`;
}

test('any value is spelt as the definition says', () => {
  const text = fc.oneof(
    fc.string({ unit: fc.constantFrom(...'aB1 ~"\\\0\x1f\x7fé\u2028\ufeff\uffff😀', '\ud800', '\udc00') }),
    fc.string({ minLength: 250, maxLength: 260 }),
    fc.constantFrom('__proto__', '10', '9'),
  );
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.double(),
      fc.bigInt(),
      fc.constantFrom(null, undefined, true, false, -0, 1e21, Number.NaN),
      fc.array(tie('json')),
      fc.dictionary(text, tie('json')),
      fc.dictionary(text, fc.nat(), { minKeys: 20, maxKeys: 30 }),
    ),
  }));
  fc.assert(
    fc.property(json, (value) => canonicalJson(value) === spelling(value)),
    { seed: 1, numRuns: 300 },
  );
});

test('a text comes out whole, whatever lies across the end of the first 256 KB', () => {
  for (let length = 256 * 1024 - 40; length <= 256 * 1024; length += 1) {
    const value = ['x'.repeat(length), { plain: 12, é: '😀' }];
    expect(canonicalJson(value) === spelling(value)).toBe(true);
  }
});
