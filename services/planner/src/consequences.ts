import type { Snapshot } from '@sexton/engine';
import { containersOf, isSkewed } from '@sexton/guards';
import { addressOf, canChangeLinks, type Entry, NAMESPACE_NAME, RULE_KINDS, whenOf } from '@sexton/model';
import { type ActiveRule, rowOf } from '@sexton/state';
import { livingOf, type Scan, underWay, withVerdict } from './scan.ts';

export interface Affected {
  readonly uids: string[];
  readonly scans: Scan[];
}

/** Knows which verdicts a record can change. Whatever `decide` comes to read needs an entry here. */
export class Consequences {
  #wasSkewed: boolean | undefined;

  /** `entries` are of the records that follow the position `after`. */
  async of(
    snapshot: Snapshot,
    rules: readonly ActiveRule[],
    entries: readonly Entry[],
    after: number,
  ): Promise<Affected> {
    const matched = new Set(rules.flatMap(({ kinds }) => kinds));
    return {
      uids: [
        ...entries.flatMap((entry) => objectsOf(entry, matched)),
        // One rule's attempt changes what another knows of a fight.
        ...entries.flatMap((entry) => (entry.type === 'attempt' && rules.length > 1 ? entry.target.uid : [])),
        ...(await relativesOf(snapshot, entries, after)),
      ],
      scans: [
        ...entries.flatMap((entry) => this.#scansOf(entry, matched)),
        ...(await viewScans(snapshot, entries, matched, after)),
        ...policyScans(entries, rules),
        ...(rules.some(({ spec }) => 'generate' in spec || spec.when.triggerGone)
          ? triggerScans(entries)
          : []),
      ],
    };
  }

  #scansOf(entry: Entry, matched: ReadonlySet<string>): Scan[] {
    switch (entry.type) {
      case 'rule':
        return [...entry.kinds.map(livingOf), withVerdict({ rule: entry.name })];
      // Records may have gone before the agenda came to them.
      case 'pruned':
        return [...[...matched].map(livingOf), withVerdict({})];
      case 'rule-removed':
        return [withVerdict({ rule: entry.name })];
      case 'approval':
        return entry.resets.map((rule) => underWay({ rule }));
      case 'coverage':
        return [underWay(), withVerdict(RULE_KINDS.includes(entry.kind) ? {} : { triggerKind: entry.kind })];
      case 'listed':
        // A list across the cluster can hold a claim's volume, or what that owns.
        return NAMESPACE_NAME.test(entry.namespace)
          ? [underWay({ namespace: { in: [entry.namespace, ''] } })]
          : [underWay()];
      case 'clock': {
        const isNews = this.#wasSkewed !== isSkewed(entry.offsetMs);
        this.#wasSkewed = isSkewed(entry.offsetMs);
        return isNews ? [underWay()] : [];
      }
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
  }
}

function objectsOf(entry: Entry, matched: ReadonlySet<string>): string[] {
  if (entry.type === 'approval') return entry.holds.map(({ uid }) => uid);
  return entry.type === 'observed' && matched.has(entry.kind) ? [entry.uid] : [];
}

/** To an object that nothing is being done about, it matters only whether its kind is watched at all. So a restart scans nothing. */
async function viewScans(
  snapshot: Snapshot,
  entries: readonly Entry[],
  matched: ReadonlySet<string>,
  after: number,
): Promise<Scan[]> {
  const kinds = entries.flatMap((entry) =>
    entry.type === 'coverage' && matched.has(entry.kind) ? entry.kind : [],
  );
  return snapshot.evaluate((view) =>
    kinds
      .filter((kind) => view.rows('coverage', kind).some(({ viewPosition }) => viewPosition > after))
      .map(livingOf),
  );
}

function triggerScans(entries: readonly Entry[]): Scan[] {
  const [addresses, uids] = [new Set<string>(), new Set<string>()];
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

/** Policies are few and seldom change, so their downstreams are not indexed by them. */
function policyScans(entries: readonly Entry[], rules: readonly ActiveRule[]): Scan[] {
  return rules.flatMap(({ name, spec }) => {
    const from = whenOf(spec).triggerGone?.from;
    return entries.some((entry) => 'kind' in entry && canChangeLinks(from, entry))
      ? withVerdict({ rule: name })
      : [];
  });
}

/** Those in whose blast radius something has changed, and those whose controller is gone. */
async function relativesOf(snapshot: Snapshot, entries: readonly Entry[], after: number): Promise<string[]> {
  const changes = entries.filter((entry) => entry.type === 'observed' || entry.type === 'gone');
  if (changes.length === 0) return [];
  if ((await snapshot.select('verdicts', { where: underWay().where, limit: 1 })).length === 0) return [];
  return snapshot.evaluate((view) => {
    const reshaped = changes.flatMap(({ uid }) =>
      (rowOf(view, 'objects', uid)?.shapePosition ?? 0) > after ? uid : [],
    );
    const orphans = changes.flatMap(({ type, uid }) =>
      type === 'gone' ? view.lookUp('dependents', uid) : [],
    );
    return [...containersOf(view, reshaped), ...orphans.map(({ uid }) => uid)].filter((uid) =>
      view.rows('verdicts', uid).some(({ action }) => action !== 'none'),
    );
  });
}
