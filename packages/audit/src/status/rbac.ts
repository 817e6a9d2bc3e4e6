import { createHash } from 'node:crypto';
import { type KindInfo, type Row, splitKind } from '@sexton/core';

const RBAC_GROUP = 'rbac.authorization.k8s.io';
const NAME = 'sexton-read';

/**
 * A role and its binding for the kinds that are forbidden. `get` is included for the confirming
 * reads. The name is made from the kinds, so applying a later one never takes an earlier grant away.
 */
export function grantsFor(
  refusals: readonly Pick<Row<'coverage'>, 'kind' | 'namespace' | 'failure' | 'message'>[],
  kinds: readonly KindInfo[],
): Record<string, unknown>[] {
  const forbidden = refusals.filter(({ failure }) => failure === 'forbidden');
  return [...new Set(forbidden.map(({ namespace }) => namespace))].sort().flatMap((namespace) => {
    const scopes = forbidden.filter((scope) => scope.namespace === namespace);
    const infos = kinds.filter(({ kind }) => scopes.some((scope) => scope.kind === kind));
    const rules = [...new Set(infos.map(({ kind }) => splitKind(kind).group))].sort().map((group) => ({
      apiGroups: [group],
      resources: infos.flatMap(({ kind, plural }) => (splitKind(kind).group === group ? plural : [])).sort(),
      verbs: ['get', 'list', 'watch'],
    }));
    const kind = namespace === '' ? 'ClusterRole' : 'Role';
    const name = `${NAME}-${createHash('sha256').update(JSON.stringify(rules)).digest('hex').slice(0, 6)}`;
    const [apiVersion, metadata] = [`${RBAC_GROUP}/v1`, { name, ...(namespace && { namespace }) }];
    const subject = subjectIn(scopes[0]?.message ?? '');
    const binding = {
      apiVersion,
      kind: `${kind}Binding`,
      metadata,
      roleRef: { apiGroup: RBAC_GROUP, kind, name },
      subjects: [subject],
    };
    return [{ apiVersion, kind, metadata, rules }, ...(subject ? [binding] : [])];
  });
}

/** The API server says whom it refused. */
function subjectIn(refusal: string): object | undefined {
  const [, user] = /User "([^"]+)" cannot/.exec(refusal) ?? [];
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user ?? '') ?? [];
  if (name) return { kind: 'ServiceAccount', namespace, name };
  return user === undefined ? undefined : { apiGroup: RBAC_GROUP, kind: 'User', name: user };
}
