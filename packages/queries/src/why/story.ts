import { recordsOfType, type Snapshot } from '@sexton/engine';
import {
  type DecisionOf,
  decodeRecord,
  type Entry,
  FINALIZER_SLOT,
  isDecisionOf,
  isOfGeneration,
  isRecordOf,
  type LogRecord,
  SLOTS,
  sameConclusion,
  sameJson,
  uniqueBy,
} from '@sexton/model';
import type { Between, LateRecords } from './between.ts';
import { momentOfEnd, momentOfVersion } from './departure.ts';
import type { GenerationFacts } from './generation.ts';
import { labelOf, narrate } from './narrate.ts';
import type { EvidenceItem } from './report.ts';

/** An object can fail to be deleted for weeks. Its story is told from this many records of each type. */
const MAX_OF_EACH = 25;
/** A trigger's records are of all its slots together, so more are read than are told. */
const MAX_READ_OF_EACH = 500;

/** Of a trigger, only the last few runs of `reconcile` are told. */
const MAX_RUNS = 5;

export interface Story {
  readonly records: readonly LogRecord[];
  readonly evidence: EvidenceItem[];
  readonly isTruncated: boolean;
}

/** What was decided and done about an object, with every record that those decisions cite. */
export async function storyOf(
  snapshot: Snapshot,
  uid: string,
  lastSeen: number,
  origin: GenerationFacts['origin'],
  late: LateRecords,
): Promise<Story> {
  const latest = await latestAbout(snapshot, uid);
  const own = [...inSlot(latest, FINALIZER_SLOT), ...(origin ? await writesOf(snapshot, uid, origin) : [])];
  own.push(...latest.filter(({ entry }) => isDecisionOf(entry, 'reconcile')).slice(0, MAX_RUNS));
  let cut = 0;
  for (const page of byLabel(latest.filter(({ entry }) => !isOfGeneration(entry)))) {
    cut = Math.max(cut, page[MAX_OF_EACH]?.position ?? 0);
    own.push(...page.slice(0, MAX_OF_EACH + 1));
  }
  const decisions = own.filter((record): record is LogRecord<DecisionOf<'cleanup'>> =>
    isDecisionOf(record.entry, 'cleanup'),
  );
  // The planner and a worker can both come to one conclusion before either sees the other's.
  const echoes = decisions.filter(({ entry }, index) => {
    const before = decisions[index + 1]?.entry;
    return before && sameConclusion(entry, before) && sameJson(entry.evidence, before.evidence);
  });
  const told = own.filter(
    (record) => !echoes.some((echo) => echo === record) && (record.position > cut || record === decisions[0]),
  );

  const roles = new Map<number, string>();
  for (const { entry } of told) {
    if (isDecisionOf(entry, 'teardown')) roles.set(entry.teardown, 'teardown');
    if (entry.type === 'decision' && 'evidence' in entry)
      for (const { position, role } of entry.evidence) roles.set(position, role);
  }
  if (origin) roles.set(origin.attempt, 'creation');
  roles.set(lastSeen, 'object');
  const cited = (await snapshot.records({ positions: [...roles.keys()], limit: roles.size })).map(
    decodeRecord,
  );
  const records = uniqueBy([...told, ...cited], ({ position }) => position).sort(
    (a, b) => a.position - b.position,
  );
  const calls = records.flatMap(({ entry, position }) =>
    entry.type === 'attempt' && entry.effect === 'call' ? position : [],
  );
  const bounds = new Map<number, Between | null>();
  for (const record of records) {
    if (isRecordOf(record, 'gone'))
      bounds.set(record.position, await late.between(record.entry, momentOfEnd(record)));
    if (isRecordOf(record, 'observed') && record.entry.terminating)
      bounds.set(record.position, await late.between(record.entry, momentOfVersion(record)));
  }
  const evidence = records.map(({ position, at, entry, build, process }) => ({
    position,
    at,
    type: labelOf(entry) ?? entry.type,
    role: roles.get(position) ?? roleOf(entry),
    summary: narrate(entry, roles.get(position), entry.type === 'outcome' && calls.includes(entry.attempt)),
    between: bounds.get(position) ?? null,
    build,
    process,
  }));
  return { records, evidence, isTruncated: cut > 0 };
}

function roleOf(entry: Entry): string {
  if (entry.type === 'gone') return 'object';
  const slot = 'slot' in entry ? entry.slot : undefined;
  if (slot === SLOTS.restore || slot === SLOTS.restorePatch) return 'restore';
  return slot === SLOTS.release ? 'release' : entry.type;
}

/** Each type's newest come first. */
async function latestAbout(snapshot: Snapshot, subject: string): Promise<LogRecord[]> {
  const found: LogRecord[] = [];
  for (const type of ['decision', 'attempt', 'outcome', 'gone'] as const)
    found.push(
      ...(await recordsOfType(snapshot, type, { subject, descending: true, limit: MAX_READ_OF_EACH })),
    );
  return found;
}

function byLabel(records: readonly LogRecord[]): LogRecord[][] {
  const labels = new Set(records.flatMap(({ entry }) => labelOf(entry) ?? []));
  return [...labels].map((label) => records.filter(({ entry }) => labelOf(entry) === label));
}

function inSlot(records: readonly LogRecord[], slot: string): LogRecord[] {
  const own = records.filter(({ entry }) => 'slot' in entry && entry.slot === slot);
  return byLabel(own).flatMap((page) => page.slice(0, MAX_OF_EACH));
}

/** A slot can have had several objects. These are the requests that made and changed one, with their decisions. */
async function writesOf(
  snapshot: Snapshot,
  uid: string,
  origin: NonNullable<GenerationFacts['origin']>,
): Promise<LogRecord[]> {
  const records = inSlot(await latestAbout(snapshot, origin.trigger), origin.slot);
  const attempts = records
    .filter((record) => isRecordOf(record, 'attempt'))
    .filter(({ position, entry }) => position === origin.attempt || entry.target.uid === uid);
  const positions = new Set(attempts.flatMap(({ position, entry }) => [position, entry.decision]));
  return records.filter(({ position, entry }) =>
    positions.has(entry.type === 'outcome' ? entry.attempt : position),
  );
}
