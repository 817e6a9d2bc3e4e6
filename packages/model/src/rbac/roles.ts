export const RBAC_GROUP = 'rbac.authorization.k8s.io';

export interface Grant {
  readonly group: string;
  readonly resource: string;
  readonly verbs: readonly string[];
  /** Empty for the whole cluster. */
  readonly namespace: string;
}

export interface PolicyRule {
  readonly apiGroups: string[];
  readonly resources: string[];
  readonly verbs: string[];
}

export type Subject =
  | { readonly kind: 'ServiceAccount'; readonly namespace: string; readonly name: string }
  | { readonly kind: 'User'; readonly apiGroup: string; readonly name: string };

export type RbacObject = Record<string, unknown>;

const VERB_ORDER = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/**
 * A ClusterRole, and a Role for each namespace, with their bindings if there is a subject. Each of `scopes`
 * has its role even if that grants nothing, so that applying it takes back what an earlier one gave.
 */
export function rolesFor(
  grants: readonly Grant[],
  subject: Subject | undefined,
  metadataFor: (rules: readonly PolicyRule[]) => { readonly name: string },
  scopes: readonly string[] = [],
): RbacObject[] {
  return [...new Set([...scopes, ...grants.map(({ namespace }) => namespace)])]
    .sort()
    .flatMap((namespace) => {
      const rules = toPolicyRules(grants.filter((grant) => grant.namespace === namespace));
      const kind = namespace === '' ? 'ClusterRole' : 'Role';
      const metadata = { ...metadataFor(rules), ...(namespace && { namespace }) };
      const role = { apiVersion: `${RBAC_GROUP}/v1`, kind, metadata, rules };
      return subject ? [role, bindingOf(kind, metadata.name, metadata, subject)] : [role];
    });
}

export function bindingOf(
  kind: 'ClusterRole' | 'Role',
  role: string,
  metadata: object,
  subject: Subject,
): RbacObject {
  return {
    apiVersion: `${RBAC_GROUP}/v1`,
    kind: `${kind}Binding`,
    metadata,
    roleRef: { apiGroup: RBAC_GROUP, kind, name: role },
    subjects: [subject],
  };
}

/** One rule for each group and set of verbs. */
function toPolicyRules(grants: readonly Grant[]): PolicyRule[] {
  const rules = new Map<string, PolicyRule>();
  for (const { group, resource } of grants) {
    const alike = grants.filter((each) => each.group === group && each.resource === resource);
    const verbs = VERB_ORDER.filter((verb) => alike.some((each) => each.verbs.includes(verb)));
    const key = `${group} ${verbs}`;
    const resources = [...new Set([...(rules.get(key)?.resources ?? []), resource])].sort();
    rules.set(key, { apiGroups: [group], resources, verbs });
  }
  return [...rules].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
}
