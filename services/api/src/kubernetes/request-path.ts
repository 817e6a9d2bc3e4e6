import { apiVersionOf, type KindInfo } from '@sexton/model';

/** What a path under `/api/v1` or `/apis/GROUP/VERSION` names. */
export interface ResourcePath {
  readonly info: KindInfo;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly subresource: string | undefined;
}

/** The group and version that a path begins with, as an `apiVersion`, and the rest of it. */
export function splitPath([root, ...parts]: readonly string[]):
  | { apiVersion: string; rest: string[] }
  | undefined {
  const length = root === 'api' ? 1 : root === 'apis' ? 2 : Number.POSITIVE_INFINITY;
  return parts.length < length
    ? undefined
    : { apiVersion: parts.slice(0, length).join('/'), rest: parts.slice(length) };
}

export function resourceAt(
  kinds: readonly KindInfo[],
  apiVersion: string,
  parts: readonly string[],
): ResourcePath | undefined {
  const kindOf = (plural: string | undefined): KindInfo | undefined =>
    kinds.find((info) => info.plural === plural && apiVersionOf(info) === apiVersion);
  const isInNamespace = parts[0] === 'namespaces' && kindOf(parts[2])?.namespaced;
  const [plural, name, subresource] = parts.slice(isInNamespace ? 2 : 0);
  const [info, namespace] = [kindOf(plural), isInNamespace ? parts[1] : undefined];
  return info && !(info.namespaced && name && !namespace)
    ? { info, namespace, name, subresource }
    : undefined;
}
