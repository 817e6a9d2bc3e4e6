import { type Kind, type KindInfo, RULE_KINDS, splitKind } from '../kinds/kind.ts';
import { isWatched, isWorthListing, type Selection } from '../kinds/watched.ts';
import { implicitOwnershipBy } from '../objects/implicit-owners.ts';
import { matchesKind } from '../rules/match.ts';
import { generatedKindsOf, kindsNeededBy, type ResolvedRule } from '../rules/rule-kinds.ts';
import { matchesPattern } from '../text/pattern.ts';
import type { Grant } from './roles.ts';

export const READ_VERBS: readonly string[] = ['get', 'list', 'watch'];

/** Rights to Sexton's API, in its own group. No such objects exist: they are only names for RBAC to grant. */
export const OWN_RIGHTS = {
  view: { verb: 'get', group: 'sexton.dev', resource: 'records' },
  export: { verb: 'get', group: 'sexton.dev', resource: 'exports' },
  pause: { verb: 'update', group: 'sexton.dev', resource: 'pauses' },
  ingest: { verb: 'create', group: 'sexton.dev', resource: 'auditevents' },
} as const;

/** For the watches, the confirming reads, the lists for a blast radius, and the rules' own status. */
export function readingNeeds(
  catalog: readonly KindInfo[],
  selection: Selection,
  rules: readonly ResolvedRule[],
): Grant[] {
  const needed = rules.flatMap((rule) => kindsNeededBy(rule, catalog));
  const taken = needed
    .flatMap((kind) => implicitOwnershipBy(kind) ?? [])
    .filter(({ mustBeSeen }) => mustBeSeen);
  return catalog.flatMap((info) => {
    const status = RULE_KINDS.includes(info.kind)
      ? grantsOn({ ...info, plural: `${info.plural}/status` }, ['patch'], [])
      : [];
    // A claim's volume is in no namespace, and the claim is held until it can be seen.
    const search = taken.some(({ dependent }) => dependent === info.kind) ? grantsOn(info, ['list'], []) : [];
    if (isWatched(info, selection, needed))
      return [...grantsOn(info, READ_VERBS, selection.namespaces), ...status, ...search];
    const isInView = info.namespaced || selection.namespaces.length === 0;
    const isListed = rules.length > 0 && isInView && isWorthListing(info, selection.ignore);
    return [...(isListed ? grantsOn(info, ['list'], selection.namespaces) : []), ...search];
  });
}

/** A dry run needs none. */
export function writingNeeds(
  catalog: readonly KindInfo[],
  selection: Selection,
  rules: readonly ResolvedRule[],
): Grant[] {
  const { namespaces } = selection;
  const needed = rules.flatMap((rule) => kindsNeededBy(rule, catalog));
  const on = (kinds: readonly Kind[], verbs: readonly string[], patterns?: readonly string[]): Grant[] =>
    catalog
      .filter(
        (info) =>
          kinds.includes(info.kind) || (matchesKind(kinds, info.kind) && isWatched(info, selection, needed)),
      )
      .flatMap((info) =>
        grantsOn(info, verbs, namespaces).flatMap((grant) =>
          info.namespaced ? narrowed(grant, patterns) : grant,
        ),
      );
  return rules
    .filter(({ spec }) => spec.mode === 'Enforce')
    .flatMap(({ spec, kinds }) =>
      'when' in spec
        ? on(kinds, ['delete'], spec.match.namespaces)
        : [
            ...on(kinds, ['patch'], spec.match.namespaces),
            ...on(spec.controller ? kinds : [], ['patch'], spec.match.namespaces).map((grant) => ({
              ...grant,
              resource: `${grant.resource}/status`,
            })),
            ...on(generatedKindsOf(spec), ['create', 'patch', 'delete']),
          ],
    );
}

/** Wherever these rules would have write rights if they were enforced: '' is the whole cluster. */
export function writingScopes({ namespaces }: Selection, rules: readonly ResolvedRule[]): string[] {
  const named = rules.flatMap(({ spec }) => exactNames(spec.match.namespaces) ?? []);
  return ['', ...(namespaces.length > 0 ? namespaces : named)];
}

function exactNames(patterns: readonly string[] | undefined): readonly string[] | undefined {
  return patterns?.some((pattern) => pattern.includes('*')) ? undefined : patterns;
}

/** To the namespaces that a rule matches, as far as RBAC can say: it has no patterns. */
function narrowed(grant: Grant, patterns: readonly string[] | undefined): Grant[] {
  if (!patterns) return [grant];
  if (grant.namespace !== '')
    return patterns.some((pattern) => matchesPattern(pattern, grant.namespace)) ? [grant] : [];
  return exactNames(patterns)?.map((namespace) => ({ ...grant, namespace })) ?? [grant];
}

/** In each of some namespaces, or across the cluster if there are none or the kind has none. */
export function grantsOn(
  { kind, plural, namespaced }: KindInfo,
  verbs: readonly string[],
  namespaces: readonly string[],
): Grant[] {
  const scopes = namespaced && namespaces.length > 0 ? namespaces : [''];
  return scopes.map((namespace) => ({ group: splitKind(kind).group, resource: plural, verbs, namespace }));
}

/** The Events of an object that is in no namespace, such as a rule, go into `default`. */
export function eventNeeds({ namespaces }: Selection): Grant[] {
  const scopes = namespaces.length > 0 ? [...new Set([...namespaces, 'default'])] : [''];
  return scopes.map((namespace) => ({
    group: '',
    resource: 'events',
    verbs: ['create', 'patch'],
    namespace,
  }));
}
