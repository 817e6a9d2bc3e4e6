import { type ActiveRule, kindsNamedBy } from '../decide/case.ts';
import type { BlastRadius } from '../decide/verdict.ts';
import { CRD, crdNameOf, NAMESPACE, splitKind } from '../kinds/kind.ts';
import { canOwn } from '../objects/owners.ts';
import { whyProtected } from '../objects/protection.ts';
import type { Row } from '../tables/tables.ts';
import { protectionOf, rowOf, type View, WHOLE } from '../tables/view.ts';
import { durationMs } from '../time/duration.ts';
import { type Instant, plus } from '../time/instant.ts';
import { Census, type ListScope, type Sighted } from './census.ts';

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
  obstacle: string | undefined;
}

/**
 * Any object may own one of a kind that is not watched, so those are always listed. But most own
 * nothing, and a kind that Sexton may not see must not stop them all. So only an object that is
 * known to take something with it needs every kind accounted for.
 */
export function appraise(
  view: View,
  object: Row<'objects'>,
  rule: ActiveRule,
  since: Instant | null | undefined,
): Appraisal {
  const dueAt = since ? plus(since, durationMs(rule.spec.grace)) : null;
  const walkWith = (isThorough: boolean): Reach =>
    walk(view, new Census(view, dueAt, isThorough), object, rule.spec.propagation === 'Orphan');
  const glance = object.kind === NAMESPACE || object.kind === CRD ? undefined : walkWith(false);
  const isLeaf = glance?.found.length === 0;
  const { census, found, obstacle } = glance && isLeaf ? glance : walkWith(true);

  const protection = protectionOf(view);
  const kinds: Record<string, number> = {};
  const members = new Map(found.map(({ member }) => [member.uid, member]));
  for (const { kind } of members.values()) kinds[kind] = (kinds[kind] ?? 0) + 1;
  const [casualty] = found
    .flatMap((sighted) => {
      const { keptBy } = sighted.member;
      const why = keptBy
        ? `is marked ${keptBy}`
        : whyProtected(sighted.member, protection, kindsNamedBy(rule, object));
      return why ? { ...sighted, why } : [];
    })
    .sort(watchedFirst);
  const relied = census.relied.toSorted((a, b) =>
    `${a.kind}/${a.namespace}` < `${b.kind}/${b.namespace}` ? -1 : 1,
  );
  return {
    radius: { count: members.size, kinds, listedAt: relied.map(({ at }) => at).sort()[0] ?? null },
    casualty,
    relied,
    missing: census.missing,
    failed: relied.filter(({ failure }) => failure && !(isLeaf && failure.reason === 'forbidden')),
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
function walk(view: View, census: Census, object: Row<'objects'>, orphans: boolean): Reach {
  const reach: Reach = { census, found: [], obstacle: undefined };
  const walked = new Set([object.uid]);
  let level: Sighted['member'][] = [object];
  for (let depth = 0; level.length > 0; depth += 1) {
    if (depth > MAX_OWNER_DEPTH)
      return { ...reach, obstacle: `Its dependents are over ${MAX_OWNER_DEPTH} levels deep.` };
    const next: Sighted['member'][] = [];
    const take = (all: readonly Sighted[], mayOwnMore: boolean): void => {
      for (const sighted of all.filter(({ member }) => member.uid !== object.uid)) {
        reach.found.push(sighted);
        if (!mayOwnMore || walked.has(sighted.member.uid)) continue;
        walked.add(sighted.member.uid);
        next.push(sighted.member);
      }
    };
    for (const owner of level.sort((a, b) => (a.uid < b.uid ? -1 : 1))) {
      if (!(orphans && depth === 0))
        take(
          census.dependentsOf(owner).filter(({ member }) => canOwn(owner, member)),
          true,
        );
      if (owner.kind === NAMESPACE) {
        // What is in a namespace can own nothing outside it.
        take(census.residentsOf(owner.name), false);
        reach.obstacle ??= undiscoveredGroup(view);
      } else if (owner.kind === CRD) {
        const info = view.rows('kinds', WHOLE).find((each) => each.served && crdNameOf(each) === owner.name);
        if (info) take(census.instancesOf(info.kind), true);
        else
          reach.obstacle ??= `The API server serves no version of ${owner.name}, so its objects cannot be listed.`;
      }
    }
    level = next;
  }
  return reach;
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
