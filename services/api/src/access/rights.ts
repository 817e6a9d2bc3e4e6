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
import type { Countable } from '@sexton/queries';
import { type Row, rowOf } from '@sexton/state';
import DataLoader from 'dataloader';
import { type NamespaceLife, readNamespaceLife } from './namespace-life.ts';

/** An object as an answer names it, or as the log does. */
export interface Named extends ObjectName {
  readonly group?: string;
  readonly uid?: string | null;
  /** When it was named. This counts only if the log has no object with its uid. */
  readonly at?: string | null;
}

export type Scope = Pick<ObjectName, 'kind' | 'namespace'>;

/** What Kubernetes says about one caller. A review that fails throws, and so ends the request. */
export interface Reviews {
  allows(right: Right): Promise<boolean>;
  namespace(name: string): Promise<LiveNamespace | null>;
}

/**
 * What one caller may do, by Kubernetes' own rules. A right that was granted within a Namespace
 * covers that very Namespace, and no other that has had its name.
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
  readonly #lives = new DataLoader<string, NamespaceLife | null>(async (names) => {
    const namespaces = await Promise.all(names.map((name) => this.#reviews.namespace(name)));
    return this.#store.readCommitted(async (snapshot) => {
      const lives: (NamespaceLife | null)[] = [];
      for (const namespace of namespaces)
        lives.push(namespace && (await readNamespaceLife(snapshot, namespace)));
      return lives;
    });
  });

  constructor(username: string, store: StoreReader, reviews: Reviews) {
    this.username = username;
    this.#store = store;
    this.#reviews = reviews;
  }

  /** Whoever may get every kind has this right too. */
  seesAll(): Promise<boolean> {
    return this.#reviews.allows({ ...OWN_RIGHTS.view, namespace: '', name: '' });
  }

  /** The widest right is asked first, as its answer serves for the most objects. */
  async may(verb: string, object: Named): Promise<boolean> {
    const { namespace, name } = object;
    const kind = joinKind(object.kind, object.group ?? '');
    const isAllowed = (namespace: string, name: string): Promise<boolean> =>
      this.#allows(verb, { kind, namespace, name });
    if (await isAllowed('', '')) return true;

    // To the API server a Namespace is in itself.
    const home = kind === NAMESPACE ? name : namespace;
    const isGranted =
      (namespace !== '' && (await isAllowed(namespace, ''))) ||
      (name !== '' && (await isAllowed(home, name)));
    if (!isGranted || home === '') return isGranted;
    return (await this.#isInPresentLife(home, object)) || (name !== '' && isAllowed('', name));
  }

  /** A long list goes by whole kinds and namespaces. A right to single names would cost a review for each object. */
  mayList(object: Omit<Named, 'name'>): Promise<boolean> {
    return this.may('get', { ...object, name: '' });
  }

  visibleRules<Rule extends { kind: string }>(rules: readonly Rule[]): Promise<Rule[]> {
    return filterBy(rules, ({ kind }) => this.mayList({ kind, group: 'sexton.dev', namespace: '' }));
  }

  /** Of these scopes, what `mayList` would let through. */
  async countable(scopes: readonly Scope[]): Promise<Countable> {
    const keyOf = ({ kind, namespace }: Scope): string => `${kind}/${namespace}`;
    const visible = await filterBy(scopes, ({ kind, namespace }) => this.mayList({ kind, namespace }));
    const granted = await filterBy(
      visible,
      async ({ kind }) => !(await this.#allows('get', { kind, namespace: '', name: '' })),
    );
    const lives = await Promise.all(
      [...new Set(granted.map(({ namespace }) => namespace))].map((name) => this.#lives.load(name)),
    );
    const [visibleKeys, grantedKeys] = [new Set(visible.map(keyOf)), new Set(granted.map(keyOf))];
    return {
      includes: (scope) => visibleKeys.has(keyOf(scope)),
      async outsiders(snapshot) {
        const found: Row<'objects'>[][] = [];
        for (const life of lives) found.push((await life?.outsiders(snapshot)) ?? []);
        return found.flat().flatMap((object) => (grantedKeys.has(keyOf(object)) ? object.uid : []));
      },
    };
  }

  async require(action: keyof typeof OWN_RIGHTS): Promise<void> {
    const { verb, resource } = OWN_RIGHTS[action];
    if (await this.#reviews.allows({ ...OWN_RIGHTS[action], namespace: '', name: '' })) return;
    throw new Problem(
      'forbidden',
      `${this.username} may not ${verb} ${resource}.sexton.dev, which this takes.`,
    );
  }

  async requireSightOfAll(what: string): Promise<void> {
    if (!(await this.seesAll()))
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

  async #isInPresentLife(home: string, { uid, at }: Named): Promise<boolean> {
    const [life, object] = await Promise.all([
      this.#lives.load(home),
      uid ? this.#objects.load(uid) : undefined,
    ]);
    if (!life) return false;
    return object ? life.contains(object) : !at || at >= life.namespace.createdAt;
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
