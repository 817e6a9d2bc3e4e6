import type { Identity } from '@sexton/model';
import { CRD, implicitOwnerKeysOf, type Kind, type Member, NAMESPACE, type ObjectName } from '@sexton/model';
import { canOwn } from '@sexton/state';
import type { RadiusGap } from '../objection.ts';

/** The ways in which deleting one object deletes another. */
export const RELATIONS = ['owner', 'implicit-owner', 'namespace', 'crd'] as const;
export type Relation = (typeof RELATIONS)[number];

/** What exists in the cluster: by the projections for a rule, and by live lists for a teardown. */
export interface Inventory<Item extends Identity, Owner extends Identity = Identity> {
  /** The objects that have one of these keys in a relation. `owner` is the object that the keys stand for. */
  find(relation: Relation, keys: readonly string[], owner: Owner): Item[];
  /** Undefined if the API server serves no version of the CRD. */
  kindDefinedBy(crd: string): Kind | undefined;
  /** An API group whose kinds are unknown, and which could therefore have objects in any namespace. */
  undiscoveredGroup(): string | undefined;
}

type Definitions = Pick<Inventory<Identity>, 'kindDefinedBy'>;
export type Dependent = Pick<Member, 'kind' | 'namespace' | 'ownerUids' | 'implicitOwner'>;

interface RelationKeys {
  ofOwner(owner: Identity, definitions: Definitions): readonly string[];
  ofDependent(dependent: Dependent): readonly string[];
}

/** What goes with what. Deleting an owner takes every object that shares a key with it in some relation. */
export const RELATION_KEYS: Readonly<Record<Relation, RelationKeys>> = {
  owner: { ofOwner: ({ uid }) => [uid], ofDependent: ({ ownerUids }) => ownerUids },
  'implicit-owner': {
    ofOwner: implicitOwnerKeysOf,
    ofDependent: ({ implicitOwner }) => (implicitOwner ? [implicitOwner] : []),
  },
  namespace: {
    ofOwner: ({ kind, name }) => (kind === NAMESPACE ? [name] : []),
    ofDependent: ({ namespace }) => [namespace],
  },
  crd: {
    ofOwner: ({ kind, name }, definitions) =>
      kind === CRD ? [definitions.kindDefinedBy(name) ?? []].flat() : [],
    ofDependent: ({ kind }) => [kind],
  },
};

/**
 * What deleting an object takes directly, by one relation. `countsAsOwned` says which of the objects that name it in
 * an ownerReference go with it. By default, all for which the reference is valid.
 */
export function takenVia<Item extends Identity, Owner extends Identity>(
  inventory: Inventory<Item, Owner>,
  relation: Relation,
  owner: Owner,
  countsAsOwned = (dependent: Item): boolean => canOwn(owner, dependent),
): Item[] {
  const keys = RELATION_KEYS[relation].ofOwner(owner, inventory);
  const found = keys.length > 0 ? inventory.find(relation, keys, owner) : [];
  return relation === 'owner' ? found.filter(countsAsOwned) : found;
}

export function isContainer({ kind }: Pick<ObjectName, 'kind'>): boolean {
  return kind === NAMESPACE || kind === CRD;
}

/** Why the contents of a Namespace or a CRD cannot be listed at all. */
export function gapIn<Owner extends Identity>(
  inventory: Inventory<Identity, Owner>,
  { kind, name }: ObjectName,
): RadiusGap | undefined {
  if (kind === CRD && inventory.kindDefinedBy(name) === undefined) return { type: 'unserved-crd', name };
  const group = kind === NAMESPACE ? inventory.undiscoveredGroup() : undefined;
  return group === undefined ? undefined : { type: 'undiscovered-group', group };
}

/** Whether a blast radius must account for an API group's objects. The metrics APIs store none. */
export function isGroupWorthListing(group: string, skipLists: readonly string[]): boolean {
  return !skipLists.includes('*') && !group.endsWith('metrics.k8s.io');
}
