import { describe, expect, test } from 'vitest';
import { decideChanges } from '../src/index.ts';

/** Tests of the form: under this heading, [a name, a log, the verdict on `d`]. */
export function testVerdicts(cases) {
  describe.each(Object.entries(cases))('%s', (_, rows) => {
    test.each(rows)('%s', (_name, given, verdict) => {
      expect(given.verdict).toBe(verdict);
      expect(decideChanges(given.plan().view, 'd', given.now), 'deciding twice changes nothing').toEqual([]);
    });
  });
}
