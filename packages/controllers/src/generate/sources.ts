import type { Changes, Source } from '@sexton/engine';
import {
  addressOf,
  CRD,
  clonesOf,
  type Entry,
  EXTERNAL_RESOURCE,
  FINALIZER,
  generatedKindsOf,
  isDecisionOf,
  isGenerateSlot,
  makesAnyKind,
  NAMESPACE,
  type ReconcileVerdict,
} from '@sexton/model';
import { controllerOf, rowOf, type Scan, type View, type Where } from '@sexton/state';

/** Triggers, by the decisions in their slots. */
function withWrite(where: Where<'writes'>): Scan {
  return { table: 'writes', where };
}

function generatedBy(where: Where<'generated'>): Scan {
  return { table: 'generated', where: { ...where, closedAs: null } };
}

export const GENERATE_REMNANTS: readonly Scan[] = [
  { table: 'triggers', where: {} },
  withWrite({}),
  generatedBy({}),
];

/** What a record can change for triggers and what they generate, beyond what it can for any object. */
export const GENERATE_SOURCES: readonly Source[] = [
  { affectedBy: ({ entries }) => [...entries.flatMap(triggersOf), ...entries.flatMap(scansOf)] },
  { affectedBy: relativesOf },
];

function relativesOf({ entries, deleted, rules }: Changes, view: View): (string | Scan)[] {
  const changes = [
    ...entries.filter((entry) => entry.type === 'observed' || entry.type === 'gone'),
    ...deleted,
  ];
  const generated = new Set(rules.flatMap(({ spec }) => generatedKindsOf(spec)));
  const makesAny = rules.some(({ spec }) => makesAnyKind(spec));
  const reconciled = entries.flatMap((entry) =>
    isDecisionOf(entry, 'reconcile') && !isRepeat(entry) ? entry.target.uid : [],
  );
  const written = entries.flatMap((entry) => {
    if (entry.type === 'attempt' && entry.effect === 'call') return entry.call.key;
    return entry.type === 'outcome' ? (entry.written?.uid ?? []) : [];
  });
  // A downstream and its trigger are decided together, whichever of them has changed.
  const own = [...changes.map(({ uid }) => uid), ...written].flatMap(
    (uid) => rowOf(view, 'generated', uid) ?? [],
  );
  const downstreams = changes.flatMap(({ uid }) => view.lookUp('generatedFor', uid));
  // Whoever wants a name cares who has it, and whether that one's trigger lives.
  const addresses = new Set([
    ...changes
      .filter(({ kind }) => makesAny || generated.has(kind) || kind === EXTERNAL_RESOURCE)
      .map(addressOf),
    ...[...own, ...downstreams].map(({ address }) => address),
    ...entries.flatMap((entry) => (entry.type === 'read' ? addressOf(entry) : [])),
    ...entries.flatMap((entry) => (entry.type === 'decision' ? addressOf(entry.target) : [])),
  ]);
  const cloning = rules.filter(({ spec }) =>
    clonesOf(spec).some((source) => addresses.has(addressOf(source))),
  );
  const hasNewDefinition = changes.some(({ kind }) => kind === CRD) && rules.some(controllerOf);
  const namespaces = changes.flatMap(({ kind, name }) => (kind === NAMESPACE ? name : []));
  return [
    ...deleted.flatMap(({ uid }) => (view.rows('writes', uid).length > 0 ? uid : [])),
    ...own.flatMap(({ uid, triggerUid }) => [uid, triggerUid]),
    ...downstreams.map(({ uid }) => uid),
    ...reconciled.flatMap((uid) => [uid, ...view.lookUp('generatedFor', uid).map((each) => each.uid)]),
    ...cloning.map(({ name }) => withWrite({ rule: name })),
    ...(hasNewDefinition ? [withWrite({ reason: 'reconcile-failed' })] : []),
    ...(addresses.size > 0 ? [withWrite({ address: { in: [...addresses] } })] : []),
    ...(namespaces.length > 0 ? [withWrite({ namespace: { in: namespaces } })] : []),
  ];
}

/** Whether a run of `reconcile` returned what the one before it did. */
function isRepeat({ output, outputDigest }: ReconcileVerdict): boolean {
  return output === null && outputDigest !== null;
}

function triggersOf(entry: Entry): string[] {
  if (isDecisionOf(entry, 'generate')) return [entry.trigger.uid];
  if (entry.type === 'attempt' || entry.type === 'outcome')
    return isGenerateSlot(entry.slot) ? [entry.uid] : [];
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
