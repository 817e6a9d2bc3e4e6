import {
  type BlastRadius,
  durationMs,
  EXTERNAL_RESOURCE,
  type Instant,
  identityOf,
  implicitOwnershipBy,
  plus,
  sortedBy,
  uniqueBy,
} from '@sexton/model';
import { protectionOf, type Row, type View } from '@sexton/state';
import { type Candidate, kindsNamedBy } from '../candidate.ts';
import type { KeepCause, RadiusGap } from '../objection.ts';
import { propagationOf } from '../propagation.ts';
import { whyKeptAmong } from './must-stay.ts';
import {
  type InventoryItem,
  type ListScope,
  RecordedInventory,
  type Search,
  type SearchedOwner,
} from './recorded-inventory.ts';
import { gapIn, isContainer, RELATIONS, type Relation, takenVia } from './relations.ts';
import { unprovenKinds } from './unproven-kinds.ts';
import { walk } from './walk.ts';

/** Real chains of owners have four or five links. */
export const MAX_OWNER_DEPTH = 25;

/** What deleting an object would take with it, as far as the log shows. */
export interface MeasuredRadius {
  readonly radius: BlastRadius;
  readonly members: readonly InventoryItem[];
  /** One of those objects that is kept or protected. */
  readonly kept: { readonly item: InventoryItem; readonly cause: KeepCause } | undefined;
  readonly relied: readonly Row<'lists'>[];
  readonly missing: readonly ListScope[];
  readonly failed: readonly Row<'lists'>[];
  /** What keeps the answer from being complete, other than a list. */
  readonly gap: RadiusGap | undefined;
}

const NOTHING: MeasuredRadius = {
  radius: { count: 0, kinds: {}, listedAt: null },
  members: [],
  kept: undefined,
  relied: [],
  missing: [],
  failed: [],
  gap: undefined,
};

interface SearchResult {
  readonly inventory: RecordedInventory;
  /** An object can be here twice, as when both a watch and a list show it. */
  readonly found: readonly InventoryItem[];
  /** Whether anything names the object itself in an ownerReference. */
  readonly hasDependents: boolean;
  readonly gap: RadiusGap | undefined;
}

/**
 * Any object may own one of a kind that is not watched, so those kinds are always listed. But most objects own
 * nothing, and one kind that Sexton may not list should not hold them all. So the first search is lenient, and a
 * strict one is made only for a container, or for an object that turns out to have dependents.
 */
export function measureBlastRadius(
  { view, object, rule, decider }: Pick<Candidate, 'view' | 'object' | 'rule' | 'decider'>,
  since: Instant | null | undefined,
): MeasuredRadius {
  if (object.kind === EXTERNAL_RESOURCE || takesNothing(view, object)) return NOTHING;
  const dueAt = since ? plus(since, durationMs(rule.spec.grace)) : null;
  const orphans = propagationOf(view, { rule: rule.name, target: object }, decider) === 'Orphan';
  const searchWith = (search: Search): SearchResult =>
    searchFrom({ ...identityOf(object), search }, new RecordedInventory(view, dueAt, decider), orphans);
  const lenient = isContainer(object) ? undefined : searchWith('lenient');
  const { inventory, found, gap } = lenient && !lenient.hasDependents ? lenient : searchWith('strict');

  const kinds: Record<string, number> = {};
  const members = uniqueBy(found, ({ uid }) => uid);
  for (const { kind } of members) kinds[kind] = (kinds[kind] ?? 0) + 1;
  const causeFor = whyKeptAmong([object, ...members], protectionOf(view), kindsNamedBy(rule, object));
  const [kept] = found
    .flatMap((item) => {
      const cause = causeFor(item);
      return cause ? { item, cause } : [];
    })
    .sort((a, b) => watchedFirst(a.item, b.item));
  const relied = sortedBy(inventory.relied, ({ kind, namespace }) => `${kind}/${namespace}`);
  return {
    radius: { count: members.length, kinds, listedAt: relied.map(({ at }) => at).sort()[0] ?? null },
    members,
    kept,
    relied,
    missing: inventory.missing,
    failed: relied.filter((list) => inventory.failed.has(list)),
    gap,
  };
}

/** Most objects own nothing, and the watches prove it. That needs no search. */
function takesNothing(view: View, object: Row<'objects'>): boolean {
  return (
    !isContainer(object) &&
    !implicitOwnershipBy(object.kind) &&
    view.lookUp('dependents', object.uid).length === 0 &&
    unprovenKinds(view, object.namespace, protectionOf(view).skipLists).length === 0
  );
}

/** A hold that rests on a watched object needs no list to be repeated. The other keys only make the order stable. */
function watchedFirst(a: InventoryItem, b: InventoryItem): number {
  return Number(!!a.list) - Number(!!b.list) || a.position - b.position || (a.uid < b.uid ? -1 : 1);
}

/** A dependent counts even if it has another owner, because that owner may be deleted in the same wave. */
function searchFrom(root: SearchedOwner, inventory: RecordedInventory, orphans: boolean): SearchResult {
  const found: InventoryItem[] = [];
  let hasDependents = false;
  let gap: RadiusGap | undefined;

  const follow = (relation: Relation, owner: SearchedOwner): SearchedOwner[] => {
    const taken = takenVia(inventory, relation, owner).filter(({ uid }) => uid !== root.uid);
    for (const item of taken) found.push(item);
    if (owner === root && relation === 'owner') hasDependents = taken.length > 0;
    // That a claim has a volume does not suggest that the volume owns anything.
    const search = relation === 'implicit-owner' ? 'lenient' : owner.search;
    const owners = taken.map((item) => ({ ...identityOf(item), search }));
    // Whatever a namespace's contents own is in the namespace too, so only implicit owners lead out of it.
    return relation === 'namespace'
      ? owners
          .filter(({ kind }) => implicitOwnershipBy(kind)?.isClusterWide)
          .flatMap((each) => follow('implicit-owner', each))
      : owners;
  };
  const visit = (owner: SearchedOwner): SearchedOwner[] => {
    gap ??= gapIn(inventory, owner);
    // Orphan propagation spares only what names the object in an ownerReference.
    const relations = orphans && owner === root ? RELATIONS.filter((each) => each !== 'owner') : RELATIONS;
    return relations.flatMap((relation) => follow(relation, owner));
  };
  const { isCutOff } = walk([root], visit, { maxDepth: MAX_OWNER_DEPTH, inUidOrder: true });
  if (isCutOff) gap = { type: 'too-deep', levels: MAX_OWNER_DEPTH };
  return { inventory, found, hasDependents, gap };
}
