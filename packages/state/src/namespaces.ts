import { dig, matchesSelector, NAMESPACE, type ObjectName, type RuleSpec } from '@sexton/model';
import { bodyOf, objectNamed, type View } from './tables/view.ts';

/** Whether an object meets `match.namespaceSelector`. Undefined if the log lacks its Namespace. As for webhooks, a Namespace is in itself. */
export function isInSelectedNamespace(
  view: View,
  { namespaceSelector }: RuleSpec['match'],
  object: ObjectName,
): boolean | undefined {
  if (!namespaceSelector) return true;
  const name = object.kind === NAMESPACE ? object.name : object.namespace;
  if (name === '') return false;
  const namespace = objectNamed(view, { kind: NAMESPACE, namespace: '', name });
  const body = namespace && bodyOf(view, namespace.uid);
  return body === undefined ? undefined : matchesSelector(namespaceSelector, dig(body, 'metadata', 'labels'));
}
