import type { Finding } from '@sexton/model';
import { type Candidate, previousVerdict } from './candidate.ts';
import type { Objection } from './objection.ts';

/** A rule over its budget holds every object not yet attempted. Each stays held until it is approved. */
export function overBudget(subject: Candidate, { link, since }: Finding): Objection | null {
  const { name, spec, trip: ruleTrip } = subject.rule;
  const past = previousVerdict(subject, link);
  const trip = past?.trip ?? ruleTrip;
  if (trip === null || !since || past?.attempted || past?.approval) return null;
  const { max, per } = spec.budget;
  return { reason: 'budget', rule: name, max, per, evidence: [{ role: 'budget', position: trip }] };
}
