import { dig, digText, type Json, type JsonObject } from '../json/json.ts';
import { matchesPattern } from '../text/pattern.ts';
import type { RuleSpec, Selector } from './rule-schema.ts';

/** Whether an object is in a rule's namespaces and has its labels. Kind and condition are apart. */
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
