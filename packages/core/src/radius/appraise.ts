import { type Case, kindsNamedBy } from '../decide/case.ts';
import { propagationOf } from '../decide/propagation.ts';
import type { BlastRadius } from '../decide/verdict.ts';
import { CRD, crdNameOf, NAMESPACE, splitKind } from '../kinds/kind.ts';
import { implicitOwnershipBy, namedKindsAmong } from '../objects/implicit-owners.ts';
import { canOwn } from '../objects/owners.ts';
import { whyProtected } from '../objects/protection.ts';
import type { Row } from '../tables/tables.ts';
import { protectionOf, rowOf, type View, WHOLE } from '../tables/view.ts';
import { durationMs } from '../time/duration.ts';
import { type Instant, plus } from '../time/instant.ts';
import { Census, type ListScope, type Search, type Sighted } from './census.ts';

/** Real chains of owners have four or five links. */
export const MAX_OWNER_DEPTH = 25;

/** What deleting an object would take with it, as far as the log shows. */
export interface Appraisal {
  readonly radius: BlastRadius;
  /** One of them that is protected. */
  readonly casualty: (Sighted & { readonly why: string }) | undefined;
  readonly relied: readonly Row<'lists'>[];
  readonly missing: readonly ListScope[];
  readonly failed: readonly Row<'lists'>[];
  /** What keeps the answer from being complete, other than a list. */
  readonly obstacle: string | undefined;
}

interface Reach {
  readonly census: Census;
  readonly found: Sighted[];
  /** Whether the object is an owner by reference. */
  hasDependents: boolean;
  obstacle: string | undefined;
}

/** An object whose dependents are yet to be looked for, and how hard. */
interface Visit {
  readonly owner: Sighted['member'];
  readonly search: Search;
}

/**
 * Any object may own one of a kind that is not watched, so those are always listed. But most own
 * nothing, and a kind that Sexton may not see must not stop them all. So only an object that is
 * known to own or hold something needs every kind accounted for.
 */
export function appraise(
  { view, object, rule, decider }: Pick<Case, 'view' | 'object' | 'rule' | 'decider'>,
  since: Instant | null | undefined,
): Appraisal {
  const dueAt = since ? plus(since, durationMs(rule.spec.grace)) : null;
  const orphans = propagationOf(view, { rule: rule.name, target: object }, decider) === 'Orphan';
  const walkWith = (search: Search): Reach =>
    walk(view, new Census(view, dueAt, decider), { owner: object, search }, orphans);
  const glance = object.kind === NAMESPACE || object.kind === CRD ? undefined : walkWith('lenient');
  const { census, found, obstacle } = glance && !glance.hasDependents ? glance : walkWith('strict');

  const protection = protectionOf(view);
  const kinds: Record<string, number> = {};
  const members = new Map(found.map(({ member }) => [member.uid, member]));
  for (const { kind } of members.values()) kinds[kind] = (kinds[kind] ?? 0) + 1;
  const namedKindsFor = namedKindsAmong([object, ...members.values()], kindsNamedBy(rule, object));
  const [casualty] = found
    .flatMap((sighted) => {
      const { member } = sighted;
      const why = member.keptBy
        ? `is marked ${member.keptBy}`
        : whyProtected(member, protection, namedKindsFor(member));
      return why ? { ...sighted, why } : [];
    })
    .sort(watchedFirst);
  const relied = [...census.relied].sort((a, b) =>
    `${a.kind}/${a.namespace}` < `${b.kind}/${b.namespace}` ? -1 : 1,
  );
  return {
    radius: { count: members.size, kinds, listedAt: relied.map(({ at }) => at).sort()[0] ?? null },
    casualty,
    relied,
    missing: census.missing,
    failed: relied.filter((list) => census.failed.has(list)),
    obstacle,
  };
}

/** A casualty that a watch follows needs no list to be made again. The rest only makes the order stable. */
function watchedFirst(a: Sighted, b: Sighted): number {
  return (
    Number(!!a.scope) - Number(!!b.scope) || a.position - b.position || (a.member.uid < b.member.uid ? -1 : 1)
  );
}

/** A dependent counts even if it has another owner, which may be going in the same wave. */
function walk(view: View, census: Census, root: Visit, orphans: boolean): Reach {
  const reach: Reach = { census, found: [], hasDependents: false, obstacle: undefined };
  const walked = new Set([root.owner.uid]);
  let level = [root];
  for (let depth = 0; level.length > 0; depth += 1) {
    if (depth > MAX_OWNER_DEPTH)
      return { ...reach, obstacle: `Its dependents are over ${MAX_OWNER_DEPTH} levels deep.` };
    const next: Visit[] = [];
    /** With no `search`, their own dependents are not looked for. */
    const take = (all: readonly Sighted[], search?: Search): void => {
      for (const sighted of all.filter(({ member }) => member.uid !== root.owner.uid)) {
        reach.found.push(sighted);
        if (!search || walked.has(sighted.member.uid)) continue;
        walked.add(sighted.member.uid);
        next.push({ owner: sighted.member, search });
      }
    };
    for (const { owner, search } of level.sort((a, b) => (a.owner.uid < b.owner.uid ? -1 : 1))) {
      if (!(orphans && depth === 0))
        take(
          census.dependentsOf(owner, search).filter(({ member }) => canOwn(owner, member)),
          search,
        );
      if (depth === 0) reach.hasDependents = reach.found.length > 0;
      // No propagation spares these. That a claim has a volume is no sign that the volume owns anything.
      take(census.implicitDependentsOf(owner), 'lenient');
      if (owner.kind === NAMESPACE) {
        // By reference, what is in a namespace can own nothing outside it.
        const residents = census.residentsOf(owner.name);
        take(residents);
        for (const { member } of residents.filter(reachesOutside))
          take(census.implicitDependentsOf(member), 'lenient');
        reach.obstacle ??= undiscoveredGroup(view);
      } else if (owner.kind === CRD) {
        const info = view.rows('kinds', WHOLE).find((each) => each.served && crdNameOf(each) === owner.name);
        if (info) take(census.instancesOf(info.kind), search);
        else
          reach.obstacle ??= `The API server serves no version of ${owner.name}, so its objects cannot be listed.`;
      }
    }
    level = next;
  }
  return reach;
}

function reachesOutside({ member }: Sighted): boolean {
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
