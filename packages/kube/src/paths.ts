import { apiVersionOf, type KindInfo, type ObjectName, splitKind } from '@sexton/model';

export function collectionPath(info: KindInfo, namespace: string): string {
  const root = splitKind(info.kind).group === '' ? '/api' : '/apis';
  const scope = info.namespaced && namespace !== '' ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${root}/${apiVersionOf(info)}${scope}/${info.plural}`;
}

export function objectPath(info: KindInfo, { namespace, name }: ObjectName): string {
  // Without a name the path would be the whole collection.
  if (name === '') throw new Error(`A ${info.kind} has no name.`);
  return `${collectionPath(info, namespace)}/${encodeURIComponent(name)}`;
}
