import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromDelta, toDelta } from '../src/postgres/delta.ts';

const fields = fc.array(
  fc.oneof(
    fc.constantFrom('"status":"True"', '"ready":false', 'x'.repeat(150)),
    fc.string({ unit: fc.constantFrom(...'ab,"\\é\uffff\n'), size: 'medium' }),
  ),
  { maxLength: 60, size: 'max' },
);

test('a delta gives back exactly the text, whatever was changed, moved or repeated', () => {
  const edits = fc.array(
    fc.tuple(
      fc.nat(60),
      fc.nat(3),
      fields.map((some) => some.slice(0, 3)),
    ),
    { maxLength: 6 },
  );
  let made = 0;
  fc.assert(
    fc.property(fields, edits, (before, changes) => {
      const [base, text] = [
        before,
        changes.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), before),
      ].map(String);
      const delta = toDelta(base, text, 100_000);
      made += Number(delta !== null);
      return delta === null || fromDelta(base, delta) === text;
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(made).toBeGreaterThan(100);
});

test('a small change makes a small delta, and a large one none', () => {
  const base = JSON.stringify(Array.from({ length: 500 }, (_, index) => ({ name: `field-${index}` })));
  expect(toDelta(base, base.replace('field-250', 'other'), 60)).toBe('[[0,5150],"other",[5159,5232]]');
  expect(toDelta(base, base.replaceAll('field', 'other'), 1000)).toBe(null);
});
