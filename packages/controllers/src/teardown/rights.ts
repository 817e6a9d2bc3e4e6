import {
  addressOf,
  addTo,
  dig,
  digList,
  digText,
  type Json,
  matchesSelector,
  type ObjectName,
  podOf,
  RBAC_GROUP,
  type Selector,
} from '@sexton/model';
import type { Outline } from './outline.ts';

const CLUSTER_ROLE = `ClusterRole.${RBAC_GROUP}`;
const BINDINGS = [`RoleBinding.${RBAC_GROUP}`, `ClusterRoleBinding.${RBAC_GROUP}`];
const EVERYTHING: Json = { apiGroups: ['*'], resources: ['*'], verbs: ['*'] };

/** One rule of a role, and where it holds. The namespace is empty for the whole cluster. */
export interface Grant {
  readonly namespace: string;
  readonly rule: Json;
}

export function isRbac({ kind }: Pick<ObjectName, 'kind'>): boolean {
  return kind === 'ServiceAccount' || kind.endsWith(`.${RBAC_GROUP}`);
}

/** Whether a list in a rule, such as its verbs, has a value or the wildcard. */
export function allows(rule: Json, list: string, value: string): boolean {
  return digList(rule, list).some((each) => each === value || each === '*');
}

/** What the bindings and roles of an input grant to its workloads and ServiceAccounts. */
export class Rights {
  readonly #byAddress: ReadonlyMap<string, Outline>;
  readonly #clusterRoles: readonly Outline[];
  /** By the name of the user or the group. */
  readonly #bindings = new Map<string, Outline[]>();

  constructor(outlines: readonly Outline[]) {
    this.#byAddress = new Map(outlines.map((each) => [addressOf(each), each]));
    this.#clusterRoles = outlines.filter(({ kind }) => kind === CLUSTER_ROLE);
    for (const binding of outlines.filter(({ kind }) => BINDINGS.includes(kind))) {
      for (const subject of digList(binding.content, 'subjects')) {
        const name = digText(subject, 'name') ?? '';
        const who =
          digText(subject, 'kind') === 'ServiceAccount'
            ? `system:serviceaccount:${digText(subject, 'namespace') || binding.namespace}:${name}`
            : name;
        addTo(this.#bindings, who, binding);
      }
    }
  }

  bindingsOf(outline: Outline): Outline[] {
    const account = accountOf(outline);
    if (account === undefined) return [];
    return [
      `system:serviceaccount:${outline.namespace}:${account}`,
      `system:serviceaccounts:${outline.namespace}`,
      'system:serviceaccounts',
      'system:authenticated',
    ].flatMap((who) => this.#bindings.get(who) ?? []);
  }

  /** The ClusterRoles whose rules Kubernetes copies into this one. */
  aggregatedInto({ content }: Outline): Outline[] {
    return digList(content, 'aggregationRule', 'clusterRoleSelectors').flatMap((selector) =>
      this.#clusterRoles.filter((role) =>
        matchesSelector(selector as Selector, dig(role.content, 'metadata', 'labels')),
      ),
    );
  }

  /** The ClusterRoles that open an API group to whoever has one of Kubernetes' own roles, such as `view`. */
  opening(group: string): Outline[] {
    return this.#clusterRoles.filter(
      ({ content }) =>
        Object.keys(dig(content, 'metadata', 'labels') ?? {}).some((key) =>
          key.startsWith(`${RBAC_GROUP}/aggregate-to-`),
        ) && digList(content, 'rules').some((rule) => digList(rule, 'apiGroups').includes(group)),
    );
  }

  grantsOf(outline: Outline): Grant[] {
    return this.bindingsOf(outline).flatMap(({ namespace, content }) => {
      const [kind, name = ''] = ['kind', 'name'].map((key) => digText(content, 'roleRef', key));
      const role = this.#byAddress.get(
        addressOf({ kind: `${kind}.${RBAC_GROUP}`, namespace: kind === 'Role' ? namespace : '', name }),
      );
      if (!role) return name === 'cluster-admin' ? { namespace, rule: EVERYTHING } : [];
      return [role, ...this.aggregatedInto(role)].flatMap((each) =>
        digList(each.content, 'rules').map((rule) => ({ namespace, rule })),
      );
    });
  }
}

/** The name of the ServiceAccount that an object is, or runs as. */
export function accountOf(outline: Outline): string | undefined {
  if (outline.kind === 'ServiceAccount') return outline.name;
  const pod = podOf(outline);
  return pod === undefined ? undefined : digText(pod, 'spec', 'serviceAccountName') || 'default';
}
