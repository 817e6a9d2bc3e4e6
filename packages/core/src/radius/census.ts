import { EPHEMERAL_KINDS, isWatchable, type Kind } from '../kinds/kind.ts';
import type { KindInfo } from '../kinds/kind-info.ts';
import type { Member } from '../log/entries.ts';
import type { Row } from '../tables/tables.ts';
import { coverageOf, epochOf, protectionOf, rowOf, type View, WHOLE } from '../tables/view.ts';
import type { Instant } from '../time/instant.ts';

/** In place of a namespace: the whole cluster, of which only what has a cluster-scoped owner is kept. */
export const CLUSTER_OWNED = '';
/** In place of a namespace: every object of one kind. */
export const EVERYWHERE = '*';

export interface ListScope {
  readonly kind: Kind;
  readonly namespace: string;
}

/** An object that would go, and the record that says it exists. */
export interface Sighted {
  readonly member: Omit<Member, 'ownerUids'>;
  readonly position: number;
  /** The live list that it was found in, if not the projections. */
  readonly scope?: ListScope;
}

/**
 * What exists, by the projections and by live lists of the kinds that they do not vouch for. It
 * notes which lists it relied on, and which it lacks.
 */
export class Census {
  readonly missing: ListScope[] = [];
  readonly relied: Row<'lists'>[] = [];
  readonly #view: View;
  readonly #notBefore: Instant | null;
  readonly #isThorough: boolean;
  readonly #listed = new Map<string, (Sighted & { readonly member: Member })[]>();

  /** A list counts if it began no earlier than `notBefore`. A thorough census trusts only unbroken watches. */
  constructor(view: View, notBefore: Instant | null, isThorough: boolean) {
    this.#view = view;
    this.#notBefore = notBefore;
    this.#isThorough = isThorough;
  }

  dependentsOf({ uid, namespace }: Sighted['member']): Sighted[] {
    const known = this.#view
      .lookUp('dependents', uid)
      .flatMap((reference) => rowOf(this.#view, 'objects', reference.uid) ?? []);
    return [
      ...this.#watched(known),
      ...this.#list(namespace).filter(({ member }) => member.ownerUids.includes(uid)),
    ];
  }

  residentsOf(namespace: string): Sighted[] {
    return [...this.#watched(this.#view.lookUp('residents', namespace)), ...this.#list(namespace)];
  }

  instancesOf(kind: Kind): Sighted[] {
    return [...this.#watched(this.#view.lookUp('instances', kind)), ...this.#list(EVERYWHERE, kind)];
  }

  /** An object that no watch follows, such as one that a teardown has read, may be long gone. */
  #watched(objects: readonly Row<'objects'>[]): Sighted[] {
    const isListed = !protectionOf(this.#view).skipLists.includes('*');
    return objects.flatMap((member) =>
      isListed && !coverageOf(this.#view, member) ? [] : { member, position: member.position },
    );
  }

  #list(namespace: string, only?: Kind): (Sighted & { readonly member: Member })[] {
    const key = `${namespace}/${only ?? ''}`;
    const known = this.#listed.get(key);
    if (known) return known;
    const found = this.#kindsToList(namespace, only).flatMap((kind) => {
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
      this.relied.push(list);
      return list.members.map((member) => ({ member, position: list.position, scope }));
    });
    this.#listed.set(key, found);
    return found;
  }

  #kindsToList(scope: string, only: Kind | undefined): Kind[] {
    const namespace = scope === EVERYWHERE ? '' : scope;
    const { skipLists } = protectionOf(this.#view);
    if (skipLists.includes('*')) return [];
    return this.#view
      .rows('kinds', WHOLE)
      .filter((info) => {
        const { kind, served, namespaced } = info;
        if (!served || (only && kind !== only) || (namespace !== '' && !namespaced)) return false;
        const coverage = coverageOf(this.#view, { kind, namespace });
        if (coverage?.state === 'live' && !(this.#isThorough && coverage.resumed)) return false;
        if (coverage?.state === 'blind' && !this.#isThorough) return false;
        return isWorthListing(info, skipLists);
      })
      .map(({ kind }) => kind)
      .sort();
  }
}

/** The garbage collector deals only in what it can watch and delete. */
export function isWorthListing(info: KindInfo, skipLists: readonly string[]): boolean {
  const isSkipped =
    EPHEMERAL_KINDS.includes(info.kind) || skipLists.includes(info.kind) || skipLists.includes('*');
  return isWatchable(info) && info.verbs.includes('delete') && !isSkipped;
}
