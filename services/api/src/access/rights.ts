import type { LiveNamespace, Right, StoreReader } from '@sexton/engine';
import {
  joinKind,
  type KindInfo,
  NAMESPACE,
  type ObjectName,
  OWN_RIGHTS,
  Problem,
  splitKind,
} from '@sexton/model';
import type { VisibleScopes } from '@sexton/queries';
import { type Row, rowOf } from '@sexton/state';
import DataLoader from 'dataloader';
import { type NamespaceInstance, readNamespaceInstance } from './namespace-instance.ts';

/** A reference to an object, from a reply or from the log. */
export interface Named extends ObjectName {
  readonly group?: string;
  readonly uid?: string | null;
  /** The time of the reference. It is used only if the log has no object with this uid. */
  readonly at?: string | null;
}

export type Scope = Pick<ObjectName, 'kind' | 'namespace'>;

/** Access reviews for one caller. A failed review throws, which ends the request. */
export interface Reviews {
  allows(right: Right): Promise<boolean>;
  namespace(name: string): Promise<LiveNamespace | null>;
}

/**
 * Authorizes one caller by Kubernetes' RBAC. A right granted within a Namespace covers only that instance of the
 * Namespace, and not earlier or later ones with the same name.
 */
export class Rights {
  readonly username: string;
  readonly #store: StoreReader;
  readonly #reviews: Reviews;
  #kinds: Promise<readonly KindInfo[]> | undefined;
  readonly #objects = new DataLoader<string, Row<'objects'> | undefined>((uids) =>
    this.#store.read((snapshot) =>
      snapshot.evaluate((view) => uids.map((uid) => rowOf(view, 'objects', uid))),
    ),
  );
  readonly #namespaces = new DataLoader<string, NamespaceInstance | null>(async (names) => {
    const namespaces = await Promise.all(names.map((name) => this.#reviews.namespace(name)));
    return this.#store.readCommitted(async (snapshot) => {
      const instances: (NamespaceInstance | null)[] = [];
      for (const namespace of namespaces)
        instances.push(namespace && (await readNamespaceInstance(snapshot, namespace)));
      return instances;
    });
  });

  constructor(username: string, store: StoreReader, reviews: Reviews) {
    this.username = username;
    this.#store = store;
    this.#reviews = reviews;
  }

  /** Whether the caller has the viewer role. A right to get every kind includes it. */
  mayViewAll(): Promise<boolean> {
    return this.has('view');
  }

  has(action: keyof typeof OWN_RIGHTS): Promise<boolean> {
    return this.#reviews.allows({ ...OWN_RIGHTS[action], namespace: '', name: '' });
  }

  /** Checks the cluster-wide right first, because its cached result covers the most objects. */
  async may(verb: string, object: Named): Promise<boolean> {
    const { namespace, name } = object;
    const kind = joinKind(object.kind, object.group ?? '');
    const isAllowed = (namespace: string, name: string): Promise<boolean> =>
      this.#allows(verb, { kind, namespace, name });
    if (await isAllowed('', '')) return true;

    // The API server authorizes a Namespace as an object within that same namespace.
    const home = kind === NAMESPACE ? name : namespace;
    const isGranted =
      (namespace !== '' && (await isAllowed(namespace, ''))) ||
      (name !== '' && (await isAllowed(home, name)));
    if (!isGranted || home === '') return isGranted;
    return (await this.#isInCurrentNamespace(home, object)) || (name !== '' && isAllowed('', name));
  }

  /** Lists are filtered by kind and namespace only. Checking each name would cost one review for each object. */
  mayList(object: Omit<Named, 'name'>): Promise<boolean> {
    return this.may('get', { ...object, name: '' });
  }

  visibleRules<Rule extends { kind: string }>(rules: readonly Rule[]): Promise<Rule[]> {
    return filterBy(rules, ({ kind }) => this.mayList({ kind, group: 'sexton.dev', namespace: '' }));
  }

  /** The scopes that `mayList` allows, out of those given. */
  async visibleScopes(scopes: readonly Scope[]): Promise<VisibleScopes> {
    const keyOf = ({ kind, namespace }: Scope): string => `${kind}/${namespace}`;
    const visible = await filterBy(scopes, ({ kind, namespace }) => this.mayList({ kind, namespace }));
    const granted = await filterBy(
      visible,
      async ({ kind }) => !(await this.#allows('get', { kind, namespace: '', name: '' })),
    );
    const instances = await Promise.all(
      [...new Set(granted.map(({ namespace }) => namespace))].map((name) => this.#namespaces.load(name)),
    );
    const [visibleKeys, grantedKeys] = [new Set(visible.map(keyOf)), new Set(granted.map(keyOf))];
    return {
      includes: (scope) => visibleKeys.has(keyOf(scope)),
      async excludedUids(snapshot) {
        const found: Row<'objects'>[][] = [];
        for (const instance of instances) found.push((await instance?.excluded(snapshot)) ?? []);
        return found.flat().flatMap((object) => (grantedKeys.has(keyOf(object)) ? object.uid : []));
      },
    };
  }

  async require(action: keyof typeof OWN_RIGHTS): Promise<void> {
    const { verb, resource } = OWN_RIGHTS[action];
    if (await this.has(action)) return;
    throw new Problem(
      'forbidden',
      `${this.username} may not ${verb} ${resource}.sexton.dev, and needs that right for this.`,
    );
  }

  async requireViewAll(what: string): Promise<void> {
    if (!(await this.mayViewAll()))
      throw new Problem(
        'forbidden',
        `${what} can name any object, so it takes the right to get records.sexton.dev, as the viewer role has. ${this.username} lacks that.`,
      );
  }

  async #allows(verb: string, { kind, namespace, name }: ObjectName): Promise<boolean> {
    this.#kinds ??= this.#store.read((snapshot) => snapshot.select('kinds'));
    const resource = (await this.#kinds).find((info) => info.kind === kind)?.plural ?? '*';
    return this.#reviews.allows({ verb, group: splitKind(kind).group, resource, namespace, name });
  }

  async #isInCurrentNamespace(home: string, { uid, at }: Named): Promise<boolean> {
    const [instance, object] = await Promise.all([
      this.#namespaces.load(home),
      uid ? this.#objects.load(uid) : undefined,
    ]);
    if (!instance) return false;
    return object ? instance.contains(object) : !at || at >= instance.namespace.createdAt;
  }
}

export async function filterBy<Item>(
  items: readonly Item[],
  test: (item: Item) => Promise<boolean>,
): Promise<Item[]> {
  const passes = await Promise.all(items.map(test));
  return items.filter((_, index) => passes[index]);
}

export async function allPass<Item>(
  items: readonly Item[],
  test: (item: Item) => Promise<boolean>,
): Promise<boolean> {
  return (await Promise.all(items.map(test))).every(Boolean);
}
