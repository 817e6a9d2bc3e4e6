import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayHoldSecret } from '../src/secrets/may-hold-secret.ts';

const DEFINITION = /[\s=:@>"']|[A-Za-z\d]{12}|glpat-|xox.-/;

test('each character ends a run, continues it, or calls for a search, as the definition says', () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const texts = characters.flatMap((character) => [character, `abcde${character}ABC123`]);
  expect(texts.filter((text) => mayHoldSecret(text) !== DEFINITION.test(text))).toEqual([]);
});

test('so does any mixture of runs and prefixes', () => {
  const unit = fc.constantFrom('glpat', 'xox', 'abc123', ...'-b7./_é😀 ');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => mayHoldSecret(text) === DEFINITION.test(text)),
    { seed: 1, numRuns: 2000 },
  );
});
