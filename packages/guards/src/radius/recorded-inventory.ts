import type { Identity } from '@sexton/model';
import {
  crdNameOf,
  elapsedMs,
  hasChange,
  type Instant,
  implicitOwnershipBy,
  type Kind,
  type Member,
  splitKind,
} from '@sexton/model';
import {
  coverageOf,
  epochOf,
  protectionOf,
  type Row,
  rowOf,
  rowsOfKind,
  type View,
  WHOLE,
} from '@sexton/state';
import { listedDependents } from './listed-dependents.ts';
import { type Inventory, isGroupWorthListing, RELATION_KEYS, type Relation } from './relations.ts';
import { unprovenKinds } from './unproven-kinds.ts';

/** In place of a namespace: the whole cluster, of which only what has a cluster-scoped owner is kept. */
export const CLUSTER_OWNED = '';
/** In place of a namespace: every object of one kind. */
export const EVERYWHERE = '*';

/** After this long the watcher has tried a silent kind several times, so another list would time out too. */
const SILENT_FOR_GOOD_MS = 300_000;

export interface ListScope {
  readonly kind: Kind;
  readonly namespace: string;
}

/** An object that would go, and the record that says it exists. */
export interface InventoryItem extends Omit<Member, 'ownerUids'> {
  readonly position: number;
  /** The live list that it was found in. Absent if it comes from the projections. */
  readonly list?: ListScope;
}

/** A `strict` search must account for every kind. A `lenient` one does without those that Sexton cannot see. */
export type Search = 'strict' | 'lenient';

export interface SearchedOwner extends Identity {
  readonly search: Search;
}

/**
 * What exists according to the projections and, for kinds whose watch cannot be trusted, to recorded live lists. As it
 * is searched, it notes which lists it relied on, which it lacks, and which it needed but have failed.
 */
export class RecordedInventory implements Inventory<InventoryItem, SearchedOwner> {
  readonly missing: ListScope[] = [];
  readonly relied = new Set<Row<'lists'>>();
  readonly failed = new Set<Row<'lists'>>();
  readonly #view: View;
  readonly #notBefore: Instant | null;
  readonly #decider: number;
  readonly #listed = new Map<string, Row<'lists'>[]>();

  /** A list counts if it began no earlier than `notBefore`. */
  constructor(view: View, notBefore: Instant | null, decider: number) {
    this.#view = view;
    this.#notBefore = notBefore;
    this.#decider = decider;
  }

  find(relation: Relation, keys: readonly string[], owner: SearchedOwner): InventoryItem[] {
    const view = this.#view;
    const [key = ''] = keys;
    const hasKey = (member: Member): boolean =>
      RELATION_KEYS[relation].ofDependent(member).some((each) => keys.includes(each));
    switch (relation) {
      case 'owner': {
        const known = view.lookUp('dependents', key).flatMap(({ uid }) => rowOf(view, 'objects', uid) ?? []);
        const lists = this.#lists(owner.namespace, owner.search);
        return [...this.#watched(known), ...itemsOf(lists, (members) => listedDependents(members, key))];
      }
      case 'implicit-owner': {
        const ownership = implicitOwnershipBy(owner.kind);
        if (!ownership || !hasChange(this.#decider, 'implicit-dependents')) return [];
        const scope = ownership.isClusterWide ? EVERYWHERE : owner.namespace;
        const watched = this.#watched(keys.flatMap((each) => view.lookUp('implicitDependents', each)));
        const lists = this.#lists(scope, ownership.mustBeSeen ? 'strict' : 'lenient', ownership.dependent);
        return [...watched, ...itemsOf(lists, (members) => members.filter(hasKey))];
      }
      case 'namespace':
        return [...this.#watched(view.lookUp('residents', key)), ...itemsOf(this.#lists(key, 'strict'))];
      case 'crd':
        return [
          ...this.#watched(view.lookUp('instances', key)),
          ...itemsOf(this.#lists(EVERYWHERE, 'strict', key)),
        ];
    }
  }

  kindDefinedBy(crd: string): Kind | undefined {
    return this.#view.rows('kinds', WHOLE).find((info) => info.served && crdNameOf(info) === crd)?.kind;
  }

  undiscoveredGroup(): string | undefined {
    const { skipLists } = protectionOf(this.#view);
    const known = new Set(this.#view.rows('kinds', WHOLE).map(({ kind }) => splitKind(kind).group));
    return rowOf(this.#view, 'cluster', WHOLE)?.discoveryFailures.find(
      ({ group }) => !known.has(group) && isGroupWorthListing(group, skipLists),
    )?.group;
  }

  /** An object that no watch follows, such as one that a teardown has read, may be long gone. */
  #watched(objects: readonly Row<'objects'>[]): InventoryItem[] {
    const isListed = !protectionOf(this.#view).skipLists.includes('*');
    return objects.filter((object) => !isListed || coverageOf(this.#view, object));
  }

  #lists(namespace: string, search: Search, only?: Kind): Row<'lists'>[] {
    const key = `${namespace}/${search}/${only ?? ''}`;
    const known = this.#listed.get(key);
    if (known) return known;
    const found = this.#kindsToList(namespace, search, only).flatMap((kind) => {
      const scope = { kind, namespace };
      const list = rowsOfKind(this.#view.rows('lists', namespace), kind)[0];
      const isFresh = list && this.#notBefore !== null && list.startedAt >= this.#notBefore;
      if (!isFresh || list.epoch !== epochOf(this.#view)) {
        this.missing.push(scope);
        return [];
      }
      this.relied.add(list);
      if (list.failure && (search === 'strict' || !this.#isInaccessible(list))) this.failed.add(list);
      return [list];
    });
    this.#listed.set(key, found);
    return found;
  }

  #isInaccessible(list: Row<'lists'>): boolean {
    return list.failure?.reason === 'forbidden' || coverageOf(this.#view, list)?.state === 'blind';
  }

  /** Only an unbroken watch is trusted. If etcd was restored during a break, a resumed one misses objects and cannot tell. */
  #kindsToList(scope: string, search: Search, only: Kind | undefined): Kind[] {
    const namespace = scope === EVERYWHERE ? '' : scope;
    const { skipLists } = protectionOf(this.#view);
    if (skipLists.includes('*')) return [];
    const doubtsResumed = search === 'strict' || hasChange(this.#decider, 'blind-kinds-listed');
    return unprovenKinds(this.#view, namespace, skipLists)
      .filter(({ kind, coverage }) => {
        if ((only && kind !== only) || (coverage?.state === 'live' && !doubtsResumed)) return false;
        return coverage?.state !== 'blind' || search === 'strict' || this.#mayAnswer(coverage);
      })
      .map(({ kind }) => kind);
  }

  /** Whether a blind kind is worth listing. It stays blind until the watcher's next try, often long after the fault. */
  #mayAnswer({ missingVerbs, failure, since }: Row<'coverage'>): boolean {
    if (!hasChange(this.#decider, 'blind-kinds-listed') || missingVerbs.includes('list')) return false;
    return failure !== 'no-reply' || elapsedMs(since, this.#notBefore ?? since) < SILENT_FOR_GOOD_MS;
  }
}

function itemsOf(
  lists: readonly Row<'lists'>[],
  choose = (members: readonly Member[]): readonly Member[] => members,
): InventoryItem[] {
  return lists.flatMap(({ kind, namespace, position, members }) =>
    choose(members).map((member) => ({ ...member, position, list: { kind, namespace } })),
  );
}
