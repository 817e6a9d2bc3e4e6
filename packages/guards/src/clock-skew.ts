import { isSkewed, whenOf } from '@sexton/model';
import { rowOf, WHOLE } from '@sexton/state';
import type { Candidate } from './candidate.ts';
import type { Objection } from './objection.ts';

/** An age is Sexton's time minus a timestamp from the API server, so the two clocks must agree. */
export function clockSkew({ view, rule }: Candidate): Objection | null {
  const clock = whenOf(rule.spec).expired && rowOf(view, 'clocks', WHOLE);
  if (!clock || !isSkewed(clock.offsetMs)) return null;
  return {
    reason: 'clock-skew',
    offsetMs: clock.offsetMs,
    evidence: [{ role: 'clock', position: clock.position }],
  };
}
