import type { Attempt, Decision, Instant, RequestOf, VerdictOf } from '@sexton/model';
import type { Controller } from './controller.ts';

/** A verdict as the log keeps it, with all that replay needs to reach it again. */
export function toDecision(
  { name, version }: Controller,
  verdict: VerdictOf,
  basis: number,
  time: Instant,
  decider: number = version,
): Decision {
  return Object.assign({ type: 'decision', controller: name, decider, basis, time }, verdict) as Decision;
}

export function toAttempt({ name, version }: Controller, request: RequestOf, decision: number): Attempt {
  return Object.assign({ type: 'attempt', controller: name, decider: version, decision }, request) as Attempt;
}
