import { cleanupController, decide } from '@sexton/controllers';
import { describe, expect, test } from 'vitest';

/** Tests of the form: under this heading, [a name, a log, the verdict on `d`, the first decider's if it differs]. */
export function testVerdicts(cases) {
  describe.each(Object.entries(cases))('%s', (_, rows) => {
    test.each(rows)('%s', (_name, given, verdict, first) => {
      expect(given.verdict).toBe(verdict);
      if (typeof first === 'string') {
        const [old] = decide(given.view, 'd', given.now, 1);
        expect(old ? `${old.action} ${old.reason}` : 'nothing', 'under the first decider').toBe(first);
      }
      expect(given.plan().due('d', [cleanupController]), 'deciding twice changes nothing').toEqual([]);
    });
  });
}
