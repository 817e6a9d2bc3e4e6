import { CRD, NAMESPACE } from '../kinds/kind.ts';
import { describeObject } from '../objects/describe.ts';
import type { ObjectName } from '../objects/identity.ts';
import { canOwn } from '../objects/owners.ts';
import type { Occupant, Surroundings } from './schema.ts';

export function isContainer({ kind }: Pick<ObjectName, 'kind'>): boolean {
  return kind === NAMESPACE || kind === CRD;
}

/** Works out what deleting an object would take with it. */
export class Reach {
  readonly #surroundings: Surroundings;
  /** Under the uid of each owner, the name of its namespace, and its kind. */
  readonly #filed = new Map<string, Occupant[]>();

  /** `known` are objects that were read one by one, and that a skipped or failed list would hide. */
  constructor(surroundings: Surroundings, known: readonly Occupant[] = []) {
    this.#surroundings = surroundings;
    for (const occupant of new Map(
      [...known, ...surroundings.occupants].map((each) => [each.uid, each]),
    ).values()) {
      for (const key of [...occupant.ownerUids, `in ${occupant.namespace}`, `of ${occupant.kind}`]) {
        const filed = this.#filed.get(key);
        if (filed) filed.push(occupant);
        else this.#filed.set(key, [occupant]);
      }
    }
  }

  /** All that could go with an object: dependents at every level, and the contents of every Namespace and CRD on the way. */
  takenBy(root: Occupant): Occupant[] {
    const found = new Set([root]);
    for (const from of found) {
      for (const each of [...this.#ownedBy(from), ...this.#within(from)])
        if (each.uid !== root.uid) found.add(each);
    }
    return [...found].slice(1);
  }

  /** What the garbage collector will take once all these uids are gone: no dependent that keeps another owner. */
  dependentsOf(owners: readonly string[]): Occupant[] {
    const going = new Set(owners);
    const found: Occupant[] = [];
    for (const owner of going) {
      for (const each of this.#filed.get(owner) ?? []) {
        if (going.has(each.uid) || !each.ownerUids.every((uid) => going.has(uid))) continue;
        going.add(each.uid);
        found.push(each);
      }
    }
    return found;
  }

  /** What goes only because a Namespace or a CRD does, each with that container. `owners` are all that is to go. */
  contentsOf(roots: readonly Occupant[], owners: readonly string[]): Map<Occupant, Occupant> {
    const dependents = this.dependentsOf(owners);
    const going = new Set([...owners, ...dependents.map(({ uid }) => uid)]);
    const containers = roots
      .flatMap((root) => [root, ...this.takenBy(root)])
      .filter((each) => isContainer(each) && going.has(each.uid));
    const found = new Map<Occupant, Occupant>();
    for (const container of containers) {
      for (const each of this.takenBy(container))
        if (!going.has(each.uid) && !found.has(each)) found.set(each, container);
    }
    return found;
  }

  /**
   * Why what goes with an object cannot be known. As for a rule, a kind that may not be listed is
   * taken to hold no dependents of an object that has no others. A container's contents must be seen.
   */
  obstacleTo(root: Occupant, taken: readonly Occupant[]): string | undefined {
    const { failures, definitions, undiscoveredGroups } = this.#surroundings;
    const isOwner = this.#ownedBy(root).length > 0;
    const containers = [root, ...taken].filter((each) => isContainer(each) && !each.terminating);
    const scopes = new Set([root, ...taken].map(({ namespace }) => namespace));
    const failure = failures.find(
      ({ kind, namespace, reason }) =>
        (scopes.has(namespace) && (isOwner || reason !== 'forbidden')) ||
        containers.some((each) =>
          each.kind === CRD ? namespace === '' && definitions[each.name] === kind : each.name === namespace,
        ),
    );
    if (failure)
      return `Listing ${describeObject({ ...failure, name: '' })} fails: ${failure.message} Lift the cause, or name what to do without in --skip-lists.`;
    const unserved = containers.find(({ kind, name }) => kind === CRD && !Object.hasOwn(definitions, name));
    if (unserved)
      return `The API server serves no version of ${unserved.name}, so its objects cannot be listed.`;
    const [group] = containers.some(({ kind }) => kind === NAMESPACE) ? undiscoveredGroups : [];
    return group && `The kinds of ${group} cannot be discovered. Repair or delete its APIService.`;
  }

  #ownedBy(owner: Occupant): Occupant[] {
    return (this.#filed.get(owner.uid) ?? []).filter((dependent) => canOwn(owner, dependent));
  }

  #within({ kind, name }: Occupant): Occupant[] {
    if (!isContainer({ kind })) return [];
    return this.#filed.get(kind === CRD ? `of ${this.#surroundings.definitions[name]}` : `in ${name}`) ?? [];
  }
}
