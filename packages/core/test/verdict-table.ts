import { describe, expect, test } from 'vitest';
import { changedVerdicts, decide } from '../src/index.ts';

/** Tests of the form: under this heading, [a name, a log, the verdict on `d`]. */
export function testVerdicts(cases) {
  describe.each(Object.entries(cases))('%s', (_, rows) => {
    test.each(rows)('%s', (_name, given, verdict) => {
      expect(given.verdict).toBe(verdict);
      const { view, now } = given.plan();
      expect(changedVerdicts(view, 'd', decide(view, 'd', now)), 'deciding twice changes nothing').toEqual(
        [],
      );
    });
  });
}
