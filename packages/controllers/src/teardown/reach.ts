import { EVERYWHERE } from '@sexton/guards';
import {
  type AffectedObjects,
  CRD,
  describeObject,
  implicitOwnerKeysOf,
  implicitOwnershipBy,
  type Kind,
  type LiveObject,
  NAMESPACE,
  type ObjectName,
} from '@sexton/model';
import { canOwn } from '@sexton/state';

export function isContainer({ kind }: Pick<ObjectName, 'kind'>): boolean {
  return kind === NAMESPACE || kind === CRD;
}

/** The kinds that must be listed across the cluster for what these would take without owning it. */
export function kindsSoughtFor(occupants: readonly LiveObject[]): Kind[] {
  return occupants.flatMap(({ kind, terminating }) => {
    const ownership = implicitOwnershipBy(kind);
    return ownership?.isClusterWide && !terminating ? ownership.dependent : [];
  });
}

function closureOf(root: LiveObject, step: (from: LiveObject) => LiveObject[]): LiveObject[] {
  const found = new Set([root]);
  for (const from of found) for (const each of step(from)) if (each.uid !== root.uid) found.add(each);
  return [...found].slice(1);
}

/** Works out what deleting an object would take with it. */
export class Reach {
  readonly #surroundings: AffectedObjects;
  /** Under the uid of each owner, the name of its namespace, its kind, and its implicit owner. */
  readonly #filed = new Map<string, LiveObject[]>();
  readonly #byUid: ReadonlyMap<string, LiveObject>;

  /** `known` are objects that were read one by one, and that a skipped or failed list would hide. */
  constructor(surroundings: AffectedObjects, known: readonly LiveObject[] = []) {
    this.#surroundings = surroundings;
    this.#byUid = new Map([...known, ...surroundings.occupants].map((each) => [each.uid, each]));
    for (const occupant of this.#byUid.values()) {
      const { ownerUids, namespace, kind, implicitOwner } = occupant;
      const implicit = implicitOwner ? [`with ${implicitOwner}`] : [];
      for (const key of [...ownerUids, `in ${namespace}`, `of ${kind}`, ...implicit]) {
        const filed = this.#filed.get(key);
        if (filed) filed.push(occupant);
        else this.#filed.set(key, [occupant]);
      }
    }
  }

  /** All that could go with an object: dependents at every level, and the contents of every Namespace and CRD on the way. */
  takenBy(root: LiveObject): LiveObject[] {
    return closureOf(root, (from) => [...this.#heldBy(from), ...this.#implicitlyOwnedBy(from)]);
  }

  /** What Kubernetes will take once all these uids are gone: no dependent that keeps another owner. */
  dependentsOf(owners: readonly string[]): LiveObject[] {
    const going = new Set(owners);
    const found: LiveObject[] = [];
    for (const owner of going) {
      const ownerless = (this.#filed.get(owner) ?? []).filter(({ ownerUids }) =>
        ownerUids.every((uid) => going.has(uid)),
      );
      for (const each of [...ownerless, ...this.#implicitlyOwnedBy(this.#byUid.get(owner))]) {
        if (going.has(each.uid)) continue;
        going.add(each.uid);
        found.push(each);
      }
    }
    return found;
  }

  /** What goes only because a Namespace or a CRD does, each with that container. `owners` are all that is to go. */
  contentsOf(roots: readonly LiveObject[], owners: readonly string[]): Map<LiveObject, LiveObject> {
    const dependents = this.dependentsOf(owners);
    const going = new Set([...owners, ...dependents.map(({ uid }) => uid)]);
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
   * Why what goes with an object cannot be known. As for a rule, a kind that may not be listed is
   * taken to hold no dependents of an object that has no others. A container's contents must be seen,
   * and so must a claim's volume.
   */
  obstacleTo(root: LiveObject, taken: readonly LiveObject[]): string | undefined {
    const { failures, definitions, undiscoveredGroups } = this.#surroundings;
    const isOwner = this.#ownedBy(root).length > 0;
    const containers = [root, ...taken].filter((each) => isContainer(each) && !each.terminating);
    const scopes = new Set([root, ...taken].map(({ namespace }) => namespace));
    const owned = isOwner ? [root, ...closureOf(root, (from) => this.#heldBy(from))] : [];
    const strictScopes = new Set(owned.map(({ namespace }) => namespace));
    const sought = new Set(kindsSoughtFor([root, ...taken]));
    const failure = failures.find(
      ({ kind, namespace, reason }) =>
        (reason === 'forbidden' ? strictScopes : scopes).has(namespace) ||
        (namespace === EVERYWHERE && sought.has(kind)) ||
        containers.some((each) =>
          each.kind === CRD ? namespace === '' && definitions[each.name] === kind : each.name === namespace,
        ),
    );
    if (failure)
      return `Listing ${describeObject({ ...failure, namespace: failure.namespace.replace(EVERYWHERE, ''), name: '' })} fails: ${failure.message} Lift the cause, or name what to do without in --skip-lists.`;
    const unserved = containers.find(({ kind, name }) => kind === CRD && !Object.hasOwn(definitions, name));
    if (unserved)
      return `The API server serves no version of ${unserved.name}, so its objects cannot be listed.`;
    const [group] = containers.some(({ kind }) => kind === NAMESPACE) ? undiscoveredGroups : [];
    return group && `The kinds of ${group} cannot be discovered. Repair or delete its APIService.`;
  }

  #heldBy(owner: LiveObject): LiveObject[] {
    return [...this.#ownedBy(owner), ...this.#within(owner)];
  }

  #implicitlyOwnedBy(owner: LiveObject | undefined): LiveObject[] {
    return (owner ? implicitOwnerKeysOf(owner) : []).flatMap((key) => this.#filed.get(`with ${key}`) ?? []);
  }

  #ownedBy(owner: LiveObject): LiveObject[] {
    return (this.#filed.get(owner.uid) ?? []).filter((dependent) => canOwn(owner, dependent));
  }

  #within({ kind, name }: LiveObject): LiveObject[] {
    if (!isContainer({ kind })) return [];
    return this.#filed.get(kind === CRD ? `of ${this.#surroundings.definitions[name]}` : `in ${name}`) ?? [];
  }
}
