import type { Finding, Objection } from '@sexton/model';
import { type Candidate, previousVerdict } from './candidate.ts';

/** A tripped rule holds all that it has not yet attempted. What it has held waits for its own approval. */
export function overBudget(subject: Candidate, { link, since }: Finding): Objection | null {
  const { name, spec, trip: ruleTrip } = subject.rule;
  const past = previousVerdict(subject, link);
  const trip = past?.trip ?? ruleTrip;
  if (trip === null || !since || past?.attempted || past?.approval) return null;
  const detail = `The rule ${name} went over its budget of ${spec.budget.max} deletions in ${spec.budget.per}.`;
  return { reason: 'budget', detail, evidence: [{ role: 'budget', position: trip }] };
}
