import { setTimeout } from 'node:timers/promises';
import { MARKS } from '@sexton/model';

const RBAC = 'rbac.authorization.k8s.io/v1';
const API_VERSIONS = {
  ClusterRole: RBAC,
  ClusterRoleBinding: RBAC,
  Role: RBAC,
  RoleBinding: RBAC,
  Deployment: 'apps/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  APIService: 'apiregistration.k8s.io/v1',
  ValidatingWebhookConfiguration: 'admissionregistration.k8s.io/v1',
  CleanupRule: 'sexton.dev/v1alpha1',
  GenerateRule: 'sexton.dev/v1alpha1',
  ClusterPolicy: 'kyverno.io/v1',
  Policy: 'kyverno.io/v1',
  GeneratingPolicy: 'policies.kyverno.io/v1',
};

function collectionOf({ apiVersion, kind, metadata }) {
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${scope}/${pluralOf(kind)}`;
}

const pluralOf = (kind) =>
  `${kind
    .toLowerCase()
    .replace(/y$/, 'ie')
    .replace(/^endpoints$/, 'endpoint')}s`;

export const pathOf = (object) => `${collectionOf(object)}/${encodeURIComponent(object.metadata.name)}`;

/** What a cluster's users do, straight at the API server. Anything that it refuses is thrown. */
export function kubeOf({ request }) {
  const send = async (method, path, content?) => {
    const { status, body } = await request(method, path, content);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${body?.message}`);
    return body;
  };
  const apply = (manifest) => send('POST', collectionOf(manifest), manifest);
  const create = (kind, metadata, rest = {}) =>
    apply({ apiVersion: API_VERSIONS[kind] ?? 'v1', kind, metadata, ...rest });
  return {
    send,
    apply,
    create,
    /** Creates a CRD, and waits until its objects can be made. */
    async define(crd) {
      const created = await apply(crd);
      const { group, versions, names } = created.spec;
      while ((await request('GET', `/apis/${group}/${versions[0].name}/${names.plural}`)).status !== 200)
        await setTimeout(50);
      return created;
    },
    patch: (object, change) => send('PATCH', pathOf(object), change),
    annotate: (object, annotations) => send('PATCH', pathOf(object), { metadata: { annotations } }),
    remove: (object) => send('DELETE', pathOf(object)),
    find: async (kind, namespace, name) => {
      const { status, body } = await request(
        'GET',
        pathOf({ apiVersion: API_VERSIONS[kind] ?? 'v1', kind, metadata: { namespace, name } }),
      );
      return status === 200 ? body : undefined;
    },
    /** Whether this very object, and not just its name, is there. */
    exists: async (object) =>
      (await request('GET', pathOf(object))).body?.metadata?.uid === object.metadata.uid,

    /** A service account with these rights, across the cluster or in one namespace, and its token. */
    async account(home, name, rules, namespace?) {
      const account = await create('ServiceAccount', { namespace: home, name });
      const [kind, metadata] = namespace
        ? ['Role', { name, namespace }]
        : ['ClusterRole', { name: `${home}-${name}` }];
      const role = await create(kind, metadata, { rules });
      const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind, name: metadata.name };
      await create(`${kind}Binding`, metadata, {
        roleRef,
        subjects: [{ kind: 'ServiceAccount', namespace: home, name }],
      });
      const { status } = await send('POST', `${pathOf(account)}/token`, { spec: {} });
      return { account, role, token: status.token };
    },
  };
}

export function linkTo({ apiVersion, kind, metadata }) {
  return {
    [MARKS.triggerKind]: apiVersion.includes('/') ? `${kind}.${apiVersion.split('/')[0]}` : kind,
    [MARKS.triggerNamespace]: metadata.namespace,
    [MARKS.triggerName]: metadata.name,
    [MARKS.triggerUid]: metadata.uid,
  };
}

export function crdFor(
  group,
  versions = [{ name: 'v1', served: true, storage: true }],
  kind = 'Widget',
  scope = 'Namespaced',
) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const names = { kind, plural: pluralOf(kind), shortNames: kind === 'Widget' ? ['wd'] : [] };
  return {
    apiVersion: API_VERSIONS.CustomResourceDefinition,
    kind: 'CustomResourceDefinition',
    metadata: { name: `${names.plural}.${group}` },
    spec: {
      group,
      scope,
      names,
      versions: versions.map((version) => ({ ...version, schema })),
    },
  };
}

/** Runs `task` for 0 to count - 1, some at a time, and returns the results in order. */
export async function inParallel(count, task, width = 16) {
  const results = new Array(count);
  let next = 0;
  const drain = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await task(index);
  };
  await Promise.all(Array.from({ length: width }, drain));
  return results;
}

export function ownedBy({ apiVersion, kind, metadata: { name, uid } }, controller = false) {
  return { ownerReferences: [{ apiVersion, kind, name, uid, controller }] };
}
