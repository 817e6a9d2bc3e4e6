import { formatDuration, MAX_CLOCK_OFFSET_MS, type Objection, whenOf } from '@sexton/model';
import { rowOf, WHOLE } from '@sexton/state';
import type { Candidate } from './candidate.ts';

export function isSkewed(offsetMs: number): boolean {
  return Math.abs(offsetMs) > MAX_CLOCK_OFFSET_MS;
}

export function describeOffset(offsetMs: number): string {
  if (offsetMs === 0) return "Sexton's clock agrees with the API server's.";
  return `Sexton's clock is ${formatDuration(Math.abs(offsetMs))} ${offsetMs > 0 ? 'ahead of' : 'behind'} the API server's.`;
}

/** An age is the API server's timestamp taken from Sexton's clock, so the two must agree. */
export function clockSkew({ view, rule }: Candidate): Objection | null {
  const clock = whenOf(rule.spec).expired && rowOf(view, 'clocks', WHOLE);
  if (!clock || !isSkewed(clock.offsetMs)) return null;
  const detail = `${describeOffset(clock.offsetMs)} Nothing expires until one of them is set right.`;
  return { reason: 'clock-skew', detail, evidence: [{ role: 'clock', position: clock.position }] };
}
