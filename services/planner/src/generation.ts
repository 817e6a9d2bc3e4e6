import type { Snapshot } from '@sexton/engine';
import { addressOf, type Entry, FINALIZER, generatedKindsOf, NAMESPACE } from '@sexton/model';
import { type ActiveRule, rowOf } from '@sexton/state';
import type { Affected } from './consequences.ts';
import { generatedBy, type Scan, withWrite } from './scan.ts';

/** False for a store that has never had a GenerateRule, which then pays nothing for them. */
export async function hasGenerated(snapshot: Snapshot): Promise<boolean> {
  const any = async (table: 'triggers' | 'writes'): Promise<boolean> =>
    (await snapshot.select(table, { limit: 1 })).length > 0;
  return (await any('triggers')) || any('writes');
}

/** What a record can change for triggers and what they generate, beyond what it can for any object. */
export async function generationAffectedBy(
  snapshot: Snapshot,
  rules: readonly ActiveRule[],
  entries: readonly Entry[],
): Promise<Affected> {
  const changes = entries.filter((entry) => entry.type === 'observed' || entry.type === 'gone');
  const generated = new Set(rules.flatMap(({ spec }) => generatedKindsOf(spec)));
  const named = [...changes, ...entries.filter((entry) => entry.type === 'read')];
  const written = entries.flatMap((entry) =>
    entry.type === 'write-outcome' ? (entry.written?.uid ?? []) : [],
  );

  const related = await snapshot.evaluate((view) => ({
    // A downstream and its trigger are decided together, whichever of them has changed.
    own: [...changes.map(({ uid }) => uid), ...written].flatMap((uid) => rowOf(view, 'generated', uid) ?? []),
    offspring: changes.flatMap(({ uid }) => view.lookUp('generatedFor', uid)),
  }));
  // Whoever wants a name cares who has it, and whether that one's trigger lives.
  const addresses = new Set([
    ...named.filter(({ kind }) => generated.has(kind)).map(addressOf),
    ...[...related.own, ...related.offspring].map(({ address }) => address),
  ]);
  for (const entry of entries) if (entry.type === 'read') addresses.add(addressOf(entry));
  for (const entry of entries) if (entry.type === 'decision') addresses.add(addressOf(entry.target));
  const namespaces = changes.flatMap(({ kind, name }) => (kind === NAMESPACE ? name : []));
  return {
    uids: [
      ...entries.flatMap(triggersOf),
      ...related.own.flatMap(({ uid, triggerUid }) => [uid, triggerUid]),
      ...related.offspring.map(({ uid }) => uid),
    ],
    scans: [
      ...entries.flatMap(scansOf),
      ...(addresses.size > 0 ? [withWrite({ address: { in: [...addresses] } })] : []),
      ...(namespaces.length > 0 ? [withWrite({ namespace: { in: namespaces } })] : []),
    ],
  };
}

function triggersOf(entry: Entry): string[] {
  if (entry.type === 'write-attempt') return [entry.trigger.uid];
  if (entry.type === 'write-outcome') return [entry.uid];
  return entry.type === 'observed' && entry.finalizers.includes(FINALIZER) ? [entry.uid] : [];
}

function scansOf(entry: Entry): Scan[] {
  switch (entry.type) {
    case 'rule':
    case 'rule-removed':
      return [withWrite({}), generatedBy({ rule: entry.name })];
    case 'paused':
    case 'resumed':
      return [withWrite({})];
    case 'coverage':
    case 'settings':
    case 'kind-discovered':
    case 'epoch-started':
    case 'forgotten':
    case 'pruned':
      return [withWrite({}), generatedBy({})];
    default:
      return [];
  }
}
