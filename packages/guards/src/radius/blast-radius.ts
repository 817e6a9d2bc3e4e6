import {
  type BlastRadius,
  CRD,
  crdNameOf,
  durationMs,
  type Instant,
  implicitOwnershipBy,
  NAMESPACE,
  namedKindsAmong,
  plus,
  splitKind,
  whyProtected,
} from '@sexton/model';
import { canOwn, protectionOf, type Row, rowOf, type View, WHOLE } from '@sexton/state';
import { type Candidate, kindsNamedBy } from '../candidate.ts';
import { propagationOf } from '../propagation.ts';
import { Inventory, type InventoryItem, type ListScope, type Search } from './inventory.ts';

/** Real chains of owners have four or five links. */
export const MAX_OWNER_DEPTH = 25;

/** What deleting an object would take with it, as far as the log shows. */
export interface MeasuredRadius {
  readonly radius: BlastRadius;
  /** One of them that is protected. */
  readonly casualty: (InventoryItem & { readonly why: string }) | undefined;
  readonly relied: readonly Row<'lists'>[];
  readonly missing: readonly ListScope[];
  readonly failed: readonly Row<'lists'>[];
  /** What keeps the answer from being complete, other than a list. */
  readonly obstacle: string | undefined;
}

interface Reach {
  readonly inventory: Inventory;
  readonly found: InventoryItem[];
  /** Whether the object is an owner by reference. */
  hasDependents: boolean;
  obstacle: string | undefined;
}

/** An object whose dependents are yet to be looked for, and how hard. */
interface Visit {
  readonly owner: InventoryItem['member'];
  readonly search: Search;
}

/**
 * Any object may own one of a kind that is not watched, so those are always listed. But most own
 * nothing, and a kind that Sexton may not see must not stop them all. So only an object that is
 * known to own or hold something needs every kind accounted for.
 */
export function measureBlastRadius(
  { view, object, rule, decider }: Pick<Candidate, 'view' | 'object' | 'rule' | 'decider'>,
  since: Instant | null | undefined,
): MeasuredRadius {
  const dueAt = since ? plus(since, durationMs(rule.spec.grace)) : null;
  const orphans = propagationOf(view, { rule: rule.name, target: object }, decider) === 'Orphan';
  const walkWith = (search: Search): Reach =>
    walk(view, new Inventory(view, dueAt, decider), { owner: object, search }, orphans);
  const glance = object.kind === NAMESPACE || object.kind === CRD ? undefined : walkWith('lenient');
  const { inventory, found, obstacle } = glance && !glance.hasDependents ? glance : walkWith('strict');

  const protection = protectionOf(view);
  const kinds: Record<string, number> = {};
  const members = new Map(found.map(({ member }) => [member.uid, member]));
  for (const { kind } of members.values()) kinds[kind] = (kinds[kind] ?? 0) + 1;
  const namedKindsFor = namedKindsAmong([object, ...members.values()], kindsNamedBy(rule, object));
  const [casualty] = found
    .flatMap((item) => {
      const { member } = item;
      const why = member.keptBy
        ? `is marked ${member.keptBy}`
        : whyProtected(member, protection, namedKindsFor(member));
      return why ? { ...item, why } : [];
    })
    .sort(watchedFirst);
  const relied = [...inventory.relied].sort((a, b) =>
    `${a.kind}/${a.namespace}` < `${b.kind}/${b.namespace}` ? -1 : 1,
  );
  return {
    radius: { count: members.size, kinds, listedAt: relied.map(({ at }) => at).sort()[0] ?? null },
    casualty,
    relied,
    missing: inventory.missing,
    failed: relied.filter((list) => inventory.failed.has(list)),
    obstacle,
  };
}

/** A casualty that a watch follows needs no list to be made again. The rest only makes the order stable. */
function watchedFirst(a: InventoryItem, b: InventoryItem): number {
  return (
    Number(!!a.scope) - Number(!!b.scope) || a.position - b.position || (a.member.uid < b.member.uid ? -1 : 1)
  );
}

/** A dependent counts even if it has another owner, which may be going in the same wave. */
function walk(view: View, inventory: Inventory, root: Visit, orphans: boolean): Reach {
  const reach: Reach = { inventory, found: [], hasDependents: false, obstacle: undefined };
  const walked = new Set([root.owner.uid]);
  let level = [root];
  for (let depth = 0; level.length > 0; depth += 1) {
    if (depth > MAX_OWNER_DEPTH)
      return { ...reach, obstacle: `Its dependents are over ${MAX_OWNER_DEPTH} levels deep.` };
    const next: Visit[] = [];
    /** With no `search`, their own dependents are not looked for. */
    const take = (all: readonly InventoryItem[], search?: Search): void => {
      for (const item of all.filter(({ member }) => member.uid !== root.owner.uid)) {
        reach.found.push(item);
        if (!search || walked.has(item.member.uid)) continue;
        walked.add(item.member.uid);
        next.push({ owner: item.member, search });
      }
    };
    for (const { owner, search } of level.sort((a, b) => (a.owner.uid < b.owner.uid ? -1 : 1))) {
      if (!(orphans && depth === 0))
        take(
          inventory.dependentsOf(owner, search).filter(({ member }) => canOwn(owner, member)),
          search,
        );
      if (depth === 0) reach.hasDependents = reach.found.length > 0;
      // No propagation spares these. That a claim has a volume is no sign that the volume owns anything.
      take(inventory.implicitDependentsOf(owner), 'lenient');
      if (owner.kind === NAMESPACE) {
        // By reference, what is in a namespace can own nothing outside it.
        const residents = inventory.residentsOf(owner.name);
        take(residents);
        for (const { member } of residents.filter(reachesOutside))
          take(inventory.implicitDependentsOf(member), 'lenient');
        reach.obstacle ??= undiscoveredGroup(view);
      } else if (owner.kind === CRD) {
        const info = view.rows('kinds', WHOLE).find((each) => each.served && crdNameOf(each) === owner.name);
        if (info) take(inventory.instancesOf(info.kind), search);
        else
          reach.obstacle ??= `The API server serves no version of ${owner.name}, so its objects cannot be listed.`;
      }
    }
    level = next;
  }
  return reach;
}

function reachesOutside({ member }: InventoryItem): boolean {
  return implicitOwnershipBy(member.kind)?.isClusterWide ?? false;
}

/** A group that has never answered could have anything in a namespace. Metrics are not stored there. */
function undiscoveredGroup(view: View): string | undefined {
  if (protectionOf(view).skipLists.includes('*')) return undefined;
  const known = new Set(view.rows('kinds', WHOLE).map(({ kind }) => splitKind(kind).group));
  const failure = rowOf(view, 'cluster', WHOLE)?.discoveryFailures.find(
    ({ group }) => !known.has(group) && !group.endsWith('metrics.k8s.io'),
  );
  return failure && `The kinds of ${failure.group} cannot be discovered. Repair or delete its APIService.`;
}
