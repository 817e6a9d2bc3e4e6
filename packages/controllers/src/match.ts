import type { Candidate } from '@sexton/guards';
import {
  type Budget,
  evaluateCondition,
  type Finding,
  matchesScope,
  type RuleSpec,
  type Unanswered,
} from '@sexton/model';
import { hold } from './findings.ts';

/** Whether an object is in a rule's scope and meets its condition. A condition that gives no answer gives a hold. */
export function matchesRule(
  match: RuleSpec['match'],
  { object, body }: Pick<Candidate, 'object' | 'body'>,
  budget: Budget,
): boolean | Finding {
  if (!matchesScope(match, body)) return false;
  if (!match.condition) return true;
  const result = evaluateCondition(match.condition, body, object.redacted, budget);
  return result.type === 'value' ? result.value : unanswered('condition', result);
}

/** The hold for one of a rule's expressions that gave no value. */
export function unanswered(what: string, result: Unanswered): Finding {
  return result.type === 'error'
    ? hold('condition-error', `The rule's ${what} failed: ${result.message}.`)
    : hold(
        'condition-redacted',
        `The rule's ${what} reads ${result.pointer}, whose value Sexton does not store.`,
      );
}
