import type { Budget } from '../cel/budget.ts';
import { evaluateCondition, type Unanswered } from '../cel/evaluate.ts';
import { dig, digText, type Json, type JsonObject } from '../json/json.ts';
import { EXTERNAL_RESOURCE, type Kind } from '../kinds/kind.ts';
import type { ObjectFacts } from '../objects/observation.ts';
import { NAMED_ONLY } from '../objects/protection.ts';
import type { Finding } from '../records/cleanup-verdict.ts';
import { matchesPattern } from '../text/pattern.ts';
import { hold } from './findings.ts';
import type { RuleSpec, Selector } from './rule-schema.ts';

/** In `match.kinds`. */
export const EVERY_KIND = '*';

export function matchesKind(kinds: readonly Kind[], kind: Kind): boolean {
  return (
    kinds.includes(kind) ||
    (kinds.includes(EVERY_KIND) && !NAMED_ONLY.includes(kind) && kind !== EXTERNAL_RESOURCE)
  );
}

/** Whether an object is in a rule's scope and meets its condition. A condition that gives no answer gives a hold. */
export function matchesRule(
  match: RuleSpec['match'],
  { object, body }: { readonly object: Pick<ObjectFacts, 'redacted'>; readonly body: JsonObject },
  budget: Budget,
): boolean | Finding {
  if (!matchesScope(match, body)) return false;
  if (!match.condition) return true;
  const result = evaluateCondition(match.condition, body, object.redacted, budget);
  return result.type === 'value' ? result.value : unanswered('condition', result);
}

/** Whether an object is in a rule's namespaces and has its labels. Its kind, its Namespace's labels and the condition are apart. */
export function matchesScope({ namespaces, selector }: RuleSpec['match'], object: JsonObject): boolean {
  // As for admission webhooks, a Namespace is in itself.
  const isNamespace = object.kind === 'Namespace' && object.apiVersion === 'v1';
  const namespace = digText(object, 'metadata', isNamespace ? 'name' : 'namespace') ?? '';
  if (namespaces && (namespace === '' || !namespaces.some((pattern) => matchesPattern(pattern, namespace)))) {
    return false;
  }
  return selector === undefined || matchesSelector(selector, dig(object, 'metadata', 'labels'));
}

export function matchesSelector(
  { matchLabels = {}, matchExpressions = [] }: Selector,
  labels: Json | undefined,
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => digText(labels, key) === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const value = digText(labels, key);
      const present = value !== undefined && (!values?.length || values.includes(value));
      return present === (operator === 'In' || operator === 'Exists');
    })
  );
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
