import {
  type AffectedObjects,
  addTo,
  CRD,
  type Identity,
  implicitOwnershipBy,
  type Kind,
  type LiveObject,
} from '@sexton/model';
import type { RadiusGap } from '../objection.ts';
import { EVERYWHERE } from './recorded-inventory.ts';
import {
  gapIn,
  type Inventory,
  isContainer,
  RELATION_KEYS,
  RELATIONS,
  type Relation,
  takenVia,
} from './relations.ts';
import { walk } from './walk.ts';

/** The kinds that must be listed across the cluster to find these objects' implicit dependents. */
export function kindsSoughtFor(objects: readonly LiveObject[]): Kind[] {
  return objects.flatMap(({ kind, terminating }) => {
    const ownership = implicitOwnershipBy(kind);
    return ownership?.isClusterWide && !terminating ? ownership.dependent : [];
  });
}

const EXPLICIT_RELATIONS: readonly Relation[] = ['owner', 'namespace', 'crd'];

/** What exists according to a teardown's live lists, and what deleting any of it would take. */
export class LiveInventory implements Inventory<LiveObject> {
  readonly #lists: AffectedObjects;
  readonly #byKey = new Map<string, LiveObject[]>();
  readonly #byUid: ReadonlyMap<string, LiveObject>;

  /** `known` are objects that were read one by one, and that a skipped or failed list would hide. */
  constructor(lists: AffectedObjects, known: readonly LiveObject[] = []) {
    this.#lists = lists;
    this.#byUid = new Map([...known, ...lists.occupants].map((each) => [each.uid, each]));
    for (const object of this.#byUid.values())
      for (const relation of RELATIONS)
        for (const key of RELATION_KEYS[relation].ofDependent(object))
          addTo(this.#byKey, `${relation} ${key}`, object);
  }

  find(relation: Relation, keys: readonly string[]): LiveObject[] {
    return keys.flatMap((key) => this.#byKey.get(`${relation} ${key}`) ?? []);
  }

  kindDefinedBy(crd: string): Kind | undefined {
    return Object.hasOwn(this.#lists.definitions, crd) ? this.#lists.definitions[crd] : undefined;
  }

  undiscoveredGroup(): string | undefined {
    return this.#lists.undiscoveredGroups[0] || undefined;
  }

  /** All that could go with an object, at any depth. The order of the relations is the order of a plan's extras. */
  takenBy(
    root: LiveObject,
    relations: readonly Relation[] = [...EXPLICIT_RELATIONS, 'implicit-owner'],
  ): LiveObject[] {
    return walk([root], (owner) =>
      relations.flatMap((relation) => takenVia<LiveObject, Identity>(this, relation, owner)),
    ).reached;
  }

  /** What Kubernetes will delete once all these uids are gone. A dependent that keeps another owner stays. */
  dependentsOf(owners: readonly string[]): LiveObject[] {
    // An owner that is gone already is known only by its uid.
    const roots = owners.map(
      (uid): Identity => this.#byUid.get(uid) ?? { uid, kind: '', namespace: '', name: '' },
    );
    const { reached } = walk(roots, (owner, going) => [
      ...takenVia<LiveObject, Identity>(this, 'owner', owner, ({ ownerUids }) =>
        ownerUids.every((uid) => going.has(uid)),
      ),
      ...takenVia(this, 'implicit-owner', owner),
    ]);
    return reached.flatMap(({ uid }) => this.#byUid.get(uid) ?? []);
  }

  /** What goes only because a Namespace or a CRD does, each with that container. `owners` are all that is to go. */
  contentsOf(roots: readonly LiveObject[], owners: readonly string[]): Map<LiveObject, LiveObject> {
    const going = new Set([...owners, ...this.dependentsOf(owners).map(({ uid }) => uid)]);
    const containers = roots
      .flatMap((root) => [root, ...this.takenBy(root)])
      .filter((each) => isContainer(each) && going.has(each.uid));
    const found = new Map<LiveObject, LiveObject>();
    for (const container of containers) {
      for (const each of this.takenBy(container))
        if (!going.has(each.uid) && !found.has(each)) found.set(each, container);
    }
    return found;
  }

  /**
   * Why what goes with an object cannot be known. As for a rule, a forbidden list matters only to an object that is
   * known to have dependents, to a container, and to an implicit owner such as a claim.
   */
  gapFor(root: LiveObject, taken: readonly LiveObject[]): RadiusGap | undefined {
    const going = [root, ...taken];
    const containers = going.filter((each) => isContainer(each) && !each.terminating);
    const scopes = new Set(going.map(({ namespace }) => namespace));
    const isOwner = takenVia(this, 'owner', root).length > 0;
    const owned = isOwner ? [root, ...this.takenBy(root, EXPLICIT_RELATIONS)] : [];
    const strictScopes = new Set(owned.map(({ namespace }) => namespace));
    const sought = new Set(kindsSoughtFor(going));
    const failure = this.#lists.failures.find(
      ({ kind, namespace, reason }) =>
        (reason === 'forbidden' ? strictScopes : scopes).has(namespace) ||
        (namespace === EVERYWHERE && sought.has(kind)) ||
        containers.some((each) =>
          each.kind === CRD
            ? namespace === '' && this.kindDefinedBy(each.name) === kind
            : each.name === namespace,
        ),
    );
    const namespace = failure?.namespace.replace(EVERYWHERE, '') ?? '';
    if (failure) return { type: 'list-failed', ...failure, namespace, others: 0 };
    const gaps = containers.flatMap((each) => gapIn(this, each) ?? []);
    return gaps.find(({ type }) => type === 'unserved-crd') ?? gaps[0];
  }
}
