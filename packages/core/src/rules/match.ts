import { dig, digText, type Json, type JsonObject } from '../json/json.ts';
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

/** `*` is any text. Taking each part at its first fit needs no backtracking. */
function matchesPattern(pattern: string, name: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const part of middle) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.slice(from).endsWith(last);
}

function matchesSelector(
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
