import {
  decodeRecord,
  type EntryType,
  isRecordOf,
  type LogRecord,
  type Snapshot,
  sameConclusion,
  sameJson,
} from '@sexton/core';
import { narrate } from './narrate.ts';
import type { EvidenceItem } from './report.ts';

/** An object can fail to be deleted for weeks. Its story is told from this many records of each type. */
const MAX_OF_EACH = 25;
const OWN_TYPES: readonly EntryType[] = ['decision', 'attempt', 'outcome', 'gone'];

export interface Story {
  readonly records: readonly LogRecord[];
  readonly evidence: EvidenceItem[];
  readonly isTruncated: boolean;
}

/** What was decided and done about an object, with every record that those decisions cite. */
export async function storyOf(snapshot: Snapshot, uid: string, lastSeen: number): Promise<Story> {
  const own: LogRecord[] = [];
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

  const roles = new Map<number, string>([[lastSeen, 'object']]);
  for (const { entry } of told) {
    if (entry.type === 'decision') for (const { position, role } of entry.evidence) roles.set(position, role);
  }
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
    role: roles.get(position) ?? (entry.type === 'gone' ? 'object' : entry.type),
    summary: narrate(entry, roles.get(position)),
    build,
    process,
  }));
  return { records, evidence, isTruncated: cut > 0 };
}
