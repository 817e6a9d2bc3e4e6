import {
  elapsedMs,
  hasChange,
  type Instant,
  implicitOwnerKeysOf,
  implicitOwnershipBy,
  isWorthListing,
  type Kind,
  type Member,
  mustBeSeen,
} from '@sexton/model';
import { coverageOf, epochOf, protectionOf, type Row, rowOf, type View, WHOLE } from '@sexton/state';

/** In place of a namespace: the whole cluster, of which only what has a cluster-scoped owner is kept. */
export const CLUSTER_OWNED = '';
/** In place of a namespace: every object of one kind. */
export const EVERYWHERE = '*';

/** By then the watcher has tried a silent kind several times, and another list would only wait as long. */
const SILENT_FOR_GOOD_MS = 300_000;

export interface ListScope {
  readonly kind: Kind;
  readonly namespace: string;
}

/** An object that would go, and the record that says it exists. */
export interface InventoryItem {
  readonly member: Omit<Member, 'ownerUids'>;
  readonly position: number;
  /** The live list that it was found in, if not the projections. */
  readonly scope?: ListScope;
}

type Listed = InventoryItem & { readonly member: Member };

/** A `strict` search must account for every kind. A `lenient` one does without those that Sexton cannot see. */
export type Search = 'strict' | 'lenient';

/**
 * What exists, by the projections and by live lists of the kinds that they do not vouch for. It
 * notes which lists it relied on, which it lacks, and which it needed and have failed.
 */
export class Inventory {
  readonly missing: ListScope[] = [];
  readonly relied = new Set<Row<'lists'>>();
  readonly failed = new Set<Row<'lists'>>();
  readonly #view: View;
  readonly #notBefore: Instant | null;
  readonly #decider: number;
  readonly #listed = new Map<string, Listed[]>();

  /** A list counts if it began no earlier than `notBefore`. */
  constructor(view: View, notBefore: Instant | null, decider: number) {
    this.#view = view;
    this.#notBefore = notBefore;
    this.#decider = decider;
  }

  dependentsOf({ uid, namespace }: InventoryItem['member'], search: Search): InventoryItem[] {
    const known = this.#view
      .lookUp('dependents', uid)
      .flatMap((reference) => rowOf(this.#view, 'objects', reference.uid) ?? []);
    return [
      ...this.#watched(known),
      ...this.#list(namespace, search).filter(({ member }) => member.ownerUids.includes(uid)),
    ];
  }

  implicitDependentsOf(owner: InventoryItem['member']): InventoryItem[] {
    const ownership = implicitOwnershipBy(owner.kind);
    if (!ownership || !hasChange(this.#decider, 'implicit-dependents')) return [];
    const { dependent, isClusterWide } = ownership;
    const keys = implicitOwnerKeysOf(owner);
    const scope = isClusterWide ? EVERYWHERE : owner.namespace;
    return [
      ...this.#watched(keys.flatMap((key) => this.#view.lookUp('implicitDependents', key))),
      ...this.#list(scope, ownership.mustBeSeen ? 'strict' : 'lenient', dependent).filter(({ member }) =>
        keys.includes(member.implicitOwner ?? ''),
      ),
    ];
  }

  residentsOf(namespace: string): InventoryItem[] {
    return [...this.#watched(this.#view.lookUp('residents', namespace)), ...this.#list(namespace, 'strict')];
  }

  instancesOf(kind: Kind): InventoryItem[] {
    return [
      ...this.#watched(this.#view.lookUp('instances', kind)),
      ...this.#list(EVERYWHERE, 'strict', kind),
    ];
  }

  /** An object that no watch follows, such as one that a teardown has read, may be long gone. */
  #watched(objects: readonly Row<'objects'>[]): InventoryItem[] {
    const isListed = !protectionOf(this.#view).skipLists.includes('*');
    return objects.flatMap((member) =>
      isListed && !coverageOf(this.#view, member) ? [] : { member, position: member.position },
    );
  }

  #list(namespace: string, search: Search, only?: Kind): Listed[] {
    const key = `${namespace}/${search}/${only ?? ''}`;
    const known = this.#listed.get(key);
    if (known) return known;
    const found = this.#kindsToList(namespace, search, only).flatMap((kind) => {
      const scope = { kind, namespace };
      const list = this.#view.rows('lists', namespace).find((row) => row.kind === kind);
      if (
        !list ||
        this.#notBefore === null ||
        list.startedAt < this.#notBefore ||
        list.epoch !== epochOf(this.#view)
      ) {
        this.missing.push(scope);
        return [];
      }
      this.relied.add(list);
      if (list.failure && (search === 'strict' || !this.#isOutOfSight(list))) this.failed.add(list);
      return list.members.map((member) => ({ member, position: list.position, scope }));
    });
    this.#listed.set(key, found);
    return found;
  }

  #isOutOfSight(list: Row<'lists'>): boolean {
    return list.failure?.reason === 'forbidden' || coverageOf(this.#view, list)?.state === 'blind';
  }

  /** A strict search trusts only unbroken watches. */
  #kindsToList(scope: string, search: Search, only: Kind | undefined): Kind[] {
    const namespace = scope === EVERYWHERE ? '' : scope;
    const skipLists = this.#isComingIntoView(only) ? [] : protectionOf(this.#view).skipLists;
    if (skipLists.includes('*')) return [];
    return this.#view
      .rows('kinds', WHOLE)
      .filter((info) => {
        const { kind, served, namespaced } = info;
        if (!served || (only && kind !== only) || (namespace !== '' && !namespaced)) return false;
        const coverage = coverageOf(this.#view, { kind, namespace });
        if (coverage?.state === 'live' && !(search === 'strict' && coverage.resumed)) return false;
        if (coverage?.state === 'blind' && search === 'lenient' && !this.#mayAnswer(coverage)) return false;
        return isWorthListing(info, skipLists);
      })
      .map(({ kind }) => kind)
      .sort();
  }

  /** Whoever watches volumes and skips their lists relies on the watch, and that has yet to show them all. */
  #isComingIntoView(kind: Kind | undefined): boolean {
    if (!kind || !mustBeSeen(kind) || !hasChange(this.#decider, 'implicit-dependents')) return false;
    return coverageOf(this.#view, { kind, namespace: '' })?.state === 'syncing';
  }

  /** A kind stays blind until the watcher's next try, which can be long after the fault has passed. */
  #mayAnswer({ missingVerbs, failure, since }: Row<'coverage'>): boolean {
    if (!hasChange(this.#decider, 'blind-kinds-listed') || missingVerbs.includes('list')) return false;
    return failure !== 'no-reply' || elapsedMs(since, this.#notBefore ?? since) < SILENT_FOR_GOOD_MS;
  }
}
