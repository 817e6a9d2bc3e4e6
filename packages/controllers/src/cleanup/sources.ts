import type { Changes, Source } from '@sexton/engine';
import { containersOf } from '@sexton/guards';
import {
  addressOf,
  CRD,
  canChangeLinks,
  isCustomKind,
  isHidingKey,
  matchesKind,
  NAMESPACE,
  NAMESPACE_NAME,
  RULE_KINDS,
  resolveKind,
  SLOTS,
  selectedKindOf,
  whenOf,
} from '@sexton/model';
import {
  coveragesOf,
  livingOf,
  rowOf,
  type Scan,
  targetsOf,
  type View,
  WHOLE,
  type Where,
} from '@sexton/state';

export function withVerdict(where: Where<'verdicts'>): Scan {
  return { table: 'verdicts', where };
}

/** The objects with a verdict to which the guards apply. */
function underWay(where: Where<'verdicts'> = {}): Scan {
  return withVerdict({ ...where, action: { in: ['wait', 'hold', 'dry-run', 'delete'] } });
}

/** Which verdicts a record can change. Whatever `decide` comes to read needs an entry here. */
export const CLEANUP_SOURCES: readonly Source[] = [
  { affectedBy: relativesOf, onlyWhile: underWay() },
  { affectedBy: (changes, view) => [...namedIn(changes), ...flippedStates(changes, view)] },
  { affectedBy: (changes) => [...policyScans(changes), ...triggerScans(changes)] },
  {
    affectedBy: (changes, view) => [
      ...useScans(changes, view),
      ...selectorScans(changes, view),
      ...namespaceScans(changes),
    ],
  },
];

function namedIn({ entries, rules }: Changes): (string | Scan)[] {
  const matched = [...new Set(rules.flatMap(({ kinds }) => kinds))];
  return entries.flatMap((entry): (string | Scan)[] => {
    switch (entry.type) {
      case 'observed':
        return matchesKind(matched, entry.kind) ? [entry.uid] : [];
      // One rule's attempt changes another's count for the `recreated` guard.
      case 'attempt':
        return entry.slot === SLOTS.delete && rules.length > 1 ? [entry.uid] : [];
      case 'rule':
        return [...entry.kinds.map(livingOf), withVerdict({ rule: entry.name })];
      // Records may have been dropped before the planner came to them.
      case 'pruned':
        return [...matched.map(livingOf), withVerdict({})];
      case 'rule-removed':
        return [withVerdict({ rule: entry.name })];
      case 'approval':
        return [...entry.holds.map(({ uid }) => uid), ...entry.resets.map((rule) => underWay({ rule }))];
      case 'coverage':
        return [underWay(), withVerdict(RULE_KINDS.includes(entry.kind) ? {} : { triggerKind: entry.kind })];
      // A list across the cluster can hold a claim's volume, or what that owns.
      case 'listed':
        return [
          underWay(NAMESPACE_NAME.test(entry.namespace) ? { namespace: { in: [entry.namespace, ''] } } : {}),
        ];
      case 'paused':
      case 'resumed':
      case 'settings':
      case 'discovery':
      case 'kind-removed':
        return [underWay()];
      // A new kind can change what any link's kind refers to.
      case 'kind-discovered':
      case 'epoch-started':
      case 'forgotten':
        return [withVerdict({})];
      default:
        return [];
    }
  });
}

/** What matters only when it flips: whether a kind is watched at all, the clocks agree, or a rule is over budget. */
function flippedStates({ entries, rules, after }: Changes, view: View): Scan[] {
  const matched = rules.flatMap(({ kinds }) => kinds);
  const kinds = entries.flatMap((entry) =>
    entry.type === 'coverage' && matchesKind(matched, entry.kind) ? entry.kind : [],
  );
  const isClockRead = entries.some(({ type }) => type === 'clock');
  return [
    ...(isClockRead && (rowOf(view, 'clocks', WHOLE)?.changedPosition ?? 0) > after ? [underWay()] : []),
    ...kinds
      .filter((kind) => coveragesOf(view, kind).some(({ viewPosition }) => viewPosition > after))
      .map(livingOf),
    ...rules.filter(({ trip }) => (trip ?? 0) > after).map(({ name }) => underWay({ rule: name })),
  ];
}

function triggerScans({ entries, deleted, rules }: Changes): Scan[] {
  if (!rules.some(({ spec }) => 'generate' in spec || spec.when.triggerGone)) return [];
  const [addresses, uids] = [new Set(deleted.map(addressOf)), new Set(deleted.map(({ uid }) => uid))];
  for (const entry of entries) {
    if (entry.type === 'observed' || entry.type === 'gone' || entry.type === 'read')
      addresses.add(addressOf(entry));
    if (entry.type === 'observed') uids.add(entry.uid);
  }
  return [
    ...(uids.size > 0 ? [withVerdict({ triggerUid: { in: [...uids] } })] : []),
    ...(addresses.size > 0 ? [withVerdict({ triggerAddress: { in: [...addresses] } })] : []),
  ];
}

/** What has gained or lost a referrer. A change in what Sexton can see bears on all that has none. */
function useScans({ entries, rules, after }: Changes, view: View): (string | Scan)[] {
  const names = rules.flatMap(({ name, spec }) => (whenOf(spec).unused ? name : []));
  if (names.length === 0) return [];
  const keys = new Set(
    entries.flatMap((entry) => (entry.type === 'observed' ? (entry.references?.to ?? []) : [])),
  );
  const hasNewView =
    (rowOf(view, 'cluster', WHOLE)?.gapEndedPosition ?? 0) > after ||
    entries.some(
      (entry) =>
        ['coverage', 'discovery', 'kind-removed'].includes(entry.type) ||
        (entry.type === 'observed' && entry.kind === CRD),
    );
  // A redacted field can name any Secret, so it leaves no mark on one when it comes or goes.
  const mayHideLess = entries.some(
    (entry) => (entry.type === 'observed' || entry.type === 'gone') && isCustomKind(entry.kind),
  );
  return [
    ...([...keys].some(isHidingKey)
      ? [withVerdict({ rule: { in: names }, reason: { notIn: ['in-use'] } })]
      : []),
    ...(mayHideLess ? [withVerdict({ rule: { in: names }, reason: 'use-unknown' })] : []),
    ...[...keys].flatMap((key) => targetsOf(view, key)).map(({ uid }) => uid),
    { table: 'objects', where: { lastUsePosition: { above: after }, goneAt: null } },
    ...(hasNewView ? [withVerdict({ rule: { in: names }, reason: { notIn: ['in-use'] } })] : []),
  ];
}

/** A verdict that has a living trigger is found by that trigger's uid. One that has none must look at each new object. */
function selectorScans({ entries, rules }: Changes, view: View): Scan[] {
  return rules.flatMap(({ name, spec }) => {
    const spelling = selectedKindOf(spec);
    const resolved = spelling === undefined ? undefined : resolveKind(spelling, view.rows('kinds', WHOLE));
    const kind = resolved?.type === 'found' && resolved.info.kind;
    return entries.some((entry) => entry.type === 'observed' && entry.kind === kind)
      ? withVerdict({ rule: name, reason: { notIn: ['trigger-alive'] } })
      : [];
  });
}

function namespaceScans({ entries, rules }: Changes): Scan[] {
  const selecting = rules.flatMap(({ name, spec }) => (spec.match.namespaceSelector ? name : []));
  const names = entries.flatMap((entry) =>
    (entry.type === 'observed' || entry.type === 'gone') && entry.kind === NAMESPACE ? entry.name : [],
  );
  if (selecting.length === 0 || names.length === 0) return [];
  return [
    { table: 'objects', where: { namespace: { in: [...new Set(names)] }, goneAt: null } },
    { table: 'generated', where: { rule: { in: selecting }, closedAs: null } },
  ];
}

/** Policies are few and seldom change, so their downstreams are not indexed by them. */
function policyScans({ entries, rules }: Changes): Scan[] {
  return rules.flatMap(({ name, spec }) => {
    const from = whenOf(spec).triggerGone?.from;
    return entries.some((entry) => 'kind' in entry && canChangeLinks(from, entry))
      ? withVerdict({ rule: name })
      : [];
  });
}

/** Those in whose blast radius something has changed, and those whose controller is gone. */
function relativesOf({ entries, after }: Changes, view: View): string[] {
  const changes = entries.filter((entry) => entry.type === 'observed' || entry.type === 'gone');
  if (changes.length === 0) return [];
  const reshaped = changes.flatMap(({ uid }) =>
    (rowOf(view, 'objects', uid)?.shapePosition ?? 0) > after ? uid : [],
  );
  const orphans = changes.flatMap(({ type, uid }) => (type === 'gone' ? view.lookUp('dependents', uid) : []));
  return [...containersOf(view, reshaped), ...orphans.map(({ uid }) => uid)].filter((uid) =>
    view.rows('verdicts', uid).some(({ action }) => action !== 'none'),
  );
}
