import type { Candidate } from '@sexton/guards';
import {
  budgetFor,
  evaluateText,
  type Finding,
  type NamedTrigger,
  type SpelledLink,
  type TriggerSource,
  unanswered,
} from '@sexton/model';
import { resolveLink } from './resolve-link.ts';

/** `from: Expression`. The name goes first: if it is null, the object has no trigger. */
export function readExpressionLink(subject: Candidate, source: TriggerSource): NamedTrigger | Finding | null {
  const fields: SpelledLink['fields'] = {};
  const budget = budgetFor(subject.decider);
  for (const field of ['name', 'kind', 'namespace', 'uid'] as const) {
    const expression = source[field];
    if (expression === undefined) continue;
    const result = evaluateText(expression, subject.body, subject.object.redacted, budget);
    if (result.type !== 'value') return unanswered(`expression for the trigger's ${field}`, result);
    if (field === 'name' && result.value === null) return null;
    fields[field] = result.value ?? undefined;
  }
  return resolveLink(subject, {
    fields,
    describe: (field) => `The ${field} that the rule's expression gives`,
  });
}
