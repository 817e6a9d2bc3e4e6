import { CRD, NAMESPACE } from '../kinds/kind.ts';
import { describeObject, type ObjectName } from '../objects/identity.ts';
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

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    for (const occupant of surroundings.occupants) {
      for (const key of [...occupant.ownerUids, `in ${occupant.namespace}`, `of ${occupant.kind}`]) {
        const filed = this.#filed.get(key);
        if (filed) filed.push(occupant);
        else this.#filed.set(key, [occupant]);
      }
    }
  }

  /** Dependents at every level, and the contents of every Namespace and CRD on the way. */
  takenBy(roots: readonly Occupant[]): Occupant[] {
    return walk(roots, (each) => [...this.#ownedBy(each), ...this.#contentsOf(each)]);
  }

  /** Dependents alone. An owner can be given by its uid, as it may be gone. */
  dependentsOf(roots: readonly Pick<Occupant, 'uid'>[]): Occupant[] {
    return walk(roots, (each) => this.#filed.get(each.uid) ?? []);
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

  #contentsOf({ kind, name }: Occupant): Occupant[] {
    if (!isContainer({ kind })) return [];
    return this.#filed.get(kind === CRD ? `of ${this.#surroundings.definitions[name]}` : `in ${name}`) ?? [];
  }
}

function walk<Root extends Pick<Occupant, 'uid'>>(
  roots: readonly Root[],
  next: (from: Root | Occupant) => Occupant[],
): Occupant[] {
  const seen = new Set(roots.map(({ uid }) => uid));
  const queue: (Root | Occupant)[] = [...roots];
  const found: Occupant[] = [];
  for (const from of queue) {
    for (const occupant of next(from)) {
      if (seen.has(occupant.uid)) continue;
      seen.add(occupant.uid);
      queue.push(occupant);
      found.push(occupant);
    }
  }
  return found;
}
