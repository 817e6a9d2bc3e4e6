import { createHash } from 'node:crypto';
import {
  grantsOn,
  type KindInfo,
  RBAC_GROUP,
  type RbacObject,
  READ_VERBS,
  rolesFor,
  type Subject,
} from '@sexton/model';
import type { Row } from '@sexton/state';

/**
 * A role and its binding for the kinds that are forbidden. `get` is included for the confirming
 * reads. The name is made from the kinds, so applying a later one never takes an earlier grant away.
 */
export function grantsFor(
  refusals: readonly Pick<Row<'coverage'>, 'kind' | 'namespace' | 'failure' | 'message'>[],
  kinds: readonly KindInfo[],
): RbacObject[] {
  const forbidden = refusals.filter(({ failure }) => failure === 'forbidden');
  const grants = forbidden.flatMap(({ kind, namespace }) =>
    kinds.filter((info) => info.kind === kind).flatMap((info) => grantsOn(info, READ_VERBS, [namespace])),
  );
  return rolesFor(grants, subjectIn(forbidden[0]?.message ?? ''), (rules) => ({
    name: `sexton-read-${createHash('sha256').update(JSON.stringify(rules)).digest('hex').slice(0, 6)}`,
  }));
}

/** The API server says whom it refused. */
function subjectIn(refusal: string): Subject | undefined {
  const [, user] = /User "([^"]+)" cannot/.exec(refusal) ?? [];
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user ?? '') ?? [];
  if (namespace && name) return { kind: 'ServiceAccount', namespace, name };
  return user === undefined ? undefined : { apiGroup: RBAC_GROUP, kind: 'User', name: user };
}
