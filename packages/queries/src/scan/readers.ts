import { allows, Rights } from '@sexton/controllers';
import { BINDINGS, CLUSTER_ROLE, describeObject, dig, digList, memoizedFor, ROLE } from '@sexton/model';
import type { Inventory, Scanned } from './inventory.ts';

const READABLE = new Map([
  ['ConfigMap', 'configmaps'],
  ['Secret', 'secrets'],
]);
/** Labels that say whose an object is. Nothing is likely to look for it by one of them. */
const DESCRIPTIVE_LABEL =
  /^(app\.kubernetes\.io\/.*|helm\.sh\/chart|.*\.toolkit\.fluxcd\.io\/.*|app|chart|release|heritage|env|environment|team|owner|tier|version)$/;
/** Sidecars and operators collect what has labels like these. */
const DISCOVERY_LABEL = /dashboard|datasource|secret-type|rule|alert|plugin|sidecar|discover/i;

interface Readers {
  /** By resource and namespace, a ServiceAccount that may read all of it. For the whole cluster, the namespace is empty. */
  readonly byScope: ReadonlyMap<string, Scanned>;
  /** By API group, a ServiceAccount whose roles name it. */
  readonly byGroup: ReadonlyMap<string, Scanned>;
}

const readersIn = memoizedFor((inventory: Inventory): Readers => {
  const rights = new Rights([ROLE, CLUSTER_ROLE, ...BINDINGS].flatMap((kind) => inventory.ofKind(kind)));
  const [byScope, byGroup] = [new Map<string, Scanned>(), new Map<string, Scanned>()];
  for (const account of inventory
    .ofKind('ServiceAccount')
    .filter(({ namespace }) => namespace !== 'kube-system'))
    for (const { namespace, rule } of rights.grantsOf(account)) {
      for (const group of digList(rule, 'apiGroups')) byGroup.set(String(group), account);
      const reads =
        ['get', 'list', 'watch'].some((verb) => allows(rule, 'verbs', verb)) && allows(rule, 'apiGroups', '');
      if (!reads || digList(rule, 'resourceNames').length > 0) continue;
      for (const resource of READABLE.values())
        if (allows(rule, 'resources', resource))
          for (const scope of namespace ? [namespace] : ['', account.namespace])
            byScope.set(`${resource}/${scope}`, account);
    }
  return { byScope, byGroup };
});

/**
 * Why a program may be reading an object through the API, which leaves no trace in any other object. Some controller
 * may read nearly everything in most clusters, so a reader from afar counts only for an object that has a label to be found by.
 */
export function whyReadable(inventory: Inventory, { kind, namespace, content }: Scanned): string | undefined {
  const resource = READABLE.get(kind);
  if (!resource) return undefined;
  const labels = Object.keys(dig(content, 'metadata', 'labels') ?? {}).filter(
    (key) => !DESCRIPTIVE_LABEL.test(key),
  );
  const { byScope } = readersIn(inventory);
  const label =
    labels.find((key) => DISCOVERY_LABEL.test(key)) ?? (byScope.has(`${resource}/`) ? labels[0] : undefined);
  if (label) return `A program may find it by its label ${label}.`;
  const reader = byScope.get(`${resource}/${namespace}`);
  return reader && `${describeObject(reader)} may read it through the API.`;
}

/** Why a controller may be waiting for objects of an API group. */
export function whyExpected(inventory: Inventory, group: string): string | undefined {
  const { byGroup } = readersIn(inventory);
  // A product often has groups below its main one, for parts that are switched off.
  const named = [group, group.replace(/^[^.]*\./, '')].find((each) => byGroup.has(each));
  const account = named && byGroup.get(named);
  return account ? `${describeObject(account)} has rights to ${named}.` : undefined;
}
