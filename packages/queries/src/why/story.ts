import type { Snapshot } from '@sexton/engine';
import {
  decodeRecord,
  type EntryType,
  FINALIZER_SLOT,
  isRecordOf,
  type LogRecord,
  sameConclusion,
  sameJson,
} from '@sexton/model';
import type { GenerationFacts } from './generation.ts';
import { narrate } from './narrate.ts';
import type { EvidenceItem } from './report.ts';

/** An object can fail to be deleted for weeks. Its story is told from this many records of each type. */
const MAX_OF_EACH = 25;
const OWN_TYPES: readonly EntryType[] = [
  'decision',
  'attempt',
  'outcome',
  'gone',
  'release',
  'restore-attempt',
  'restore-outcome',
  'teardown-decision',
];
const WRITE_TYPES: readonly EntryType[] = ['write-decision', 'write-attempt', 'write-outcome'];
/** A trigger's records are of all its slots together, so more are read than are told. */
const MAX_WRITES_READ = 500;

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
): Promise<Story> {
  const own = [
    ...(await writesIn(snapshot, uid, FINALIZER_SLOT)),
    ...(origin ? await writesOf(snapshot, uid, origin) : []),
  ];
  let cut = 0;
  for (const type of OWN_TYPES) {
    const page = await snapshot.records({ subject: uid, type, descending: true, limit: MAX_OF_EACH + 1 });
    cut = Math.max(cut, page[MAX_OF_EACH]?.position ?? 0);
    own.push(...page.map(decodeRecord));
  }
  const decisions = own.filter((record) => isRecordOf(record, 'decision'));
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
    if (entry.type === 'teardown-decision') roles.set(entry.teardown, 'teardown');
    if (entry.type === 'decision' || entry.type === 'write-decision')
      for (const { position, role } of entry.evidence) roles.set(position, role);
  }
  if (origin) roles.set(origin.attempt, 'creation');
  roles.set(lastSeen, 'object');
  const cited = (await snapshot.records({ positions: [...roles.keys()], limit: roles.size })).map(
    decodeRecord,
  );
  const records = [...new Map([...told, ...cited].map((record) => [record.position, record])).values()].sort(
    (a, b) => a.position - b.position,
  );
  const evidence = records.map(({ position, at, entry, build, process }) => ({
    position,
    at,
    type: entry.type,
    role:
      roles.get(position) ??
      (entry.type === 'gone' ? 'object' : entry.type.replace(/^(write|teardown)-|(?<=^restore)-.*/, '')),
    summary: narrate(entry, roles.get(position)),
    build,
    process,
  }));
  return { records, evidence, isTruncated: cut > 0 };
}

async function writesIn(snapshot: Snapshot, trigger: string, slot: string): Promise<LogRecord[]> {
  const found: LogRecord[] = [];
  for (const type of WRITE_TYPES) {
    const page = (
      await snapshot.records({ subject: trigger, type, descending: true, limit: MAX_WRITES_READ })
    ).map(decodeRecord);
    found.push(...page.filter(({ entry }) => 'slot' in entry && entry.slot === slot).slice(0, MAX_OF_EACH));
  }
  return found;
}

/** A slot can have had several objects. These are the requests that made and changed one, with their decisions. */
async function writesOf(
  snapshot: Snapshot,
  uid: string,
  origin: NonNullable<GenerationFacts['origin']>,
): Promise<LogRecord[]> {
  const records = await writesIn(snapshot, origin.trigger, origin.slot);
  const attempts = records
    .filter((record) => isRecordOf(record, 'write-attempt'))
    .filter(({ position, entry }) => position === origin.attempt || entry.target.uid === uid);
  const positions = new Set(attempts.flatMap(({ position, entry }) => [position, entry.decision]));
  return records.filter(({ position, entry }) =>
    positions.has(entry.type === 'write-outcome' ? entry.attempt : position),
  );
}
