import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import { batchesOf, decodeRecord, groupBy, isRecordOf, type StoredRecord } from '@sexton/model';
import { caveatsOf } from '../caveats.ts';
import { readCommittedWithStatus } from '../log-status.ts';
import { toRef } from '../object-ref.ts';
import { LateRecords } from '../why/between.ts';
import { type Moment, momentOfEnd } from '../why/departure.ts';
import { findObject } from '../why/find-object.ts';
import type { WhyQuery } from '../why/report.ts';
import { withDeleters } from './deleters.ts';
import { type Life, lifeOf } from './life.ts';
import { inCausalOrder } from './order.ts';
import { type Relative, relativesOf } from './relatives.ts';
import type { Family, FamilyEdge } from './report.ts';

const MAX_RECORDS_READ = 150_000;
const OBJECTS_PER_READ = 500;
/** The embedded store does nothing else while it answers one query. */
const RECORDS_PER_READ = 5000;

/** An object and all that it has been related to, with every record that changed the picture. */
export function readFamily(store: StoreReader, clock: Clock, query: WhyQuery): Promise<Family> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const root = await findObject(snapshot, logStatus, query);
    const { members, undatedEdges, truncated } = await relativesOf(snapshot, root);
    const { lives, isWhole } = await livesOf(snapshot, members);
    const bound = undatedEdges.flatMap(({ isUndone, ...edge }): FamilyEdge[] => {
      const frames = lives.get(edge.to)?.frames.map(({ frame }) => frame) ?? [];
      const end = isUndone ? frames.findLast(({ type }) => type === 'decision') : undefined;
      return frames[0] ? [{ ...edge, since: frames[0].position, until: end?.position ?? null }] : [];
    });
    const relations = {
      nodes: members.flatMap((member) =>
        lives.has(member.uid) ? { ...toRef(member), uid: member.uid } : [],
      ),
      edges: [...[...lives.values()].flatMap(({ edges }) => edges), ...bound].filter(({ from }) =>
        lives.has(from),
      ),
    };
    const restores = await snapshot.select('gaps', { where: { code: 'restored' } });
    const frames = inCausalOrder(
      lives,
      relations,
      restores.map(({ position }) => position),
    );
    return {
      root: root.uid,
      ...relations,
      frames: await withDeleters(snapshot, frames, lives),
      truncated: truncated || !isWhole,
      unseen: caveatsOf(logStatus, root.kind, root.firstSeenAt),
    };
  });
}

/** Of as many of these objects as the budget allows. The first few are always there, if only with their latest records. */
async function livesOf(
  snapshot: Snapshot,
  members: readonly Relative[],
): Promise<{ lives: Map<string, Life>; isWhole: boolean }> {
  const lives = new Map<string, Life>();
  const late = new LateRecords(snapshot);
  let budget = MAX_RECORDS_READ;
  for (const batch of batchesOf(members, OBJECTS_PER_READ)) {
    const subject = batch.map(({ uid }) => uid);
    const stored = await latestRecordsOf(snapshot, subject, budget + 1);
    budget -= stored.length;
    if (budget < 0 && lives.size > 0) break;
    const records = groupBy(stored.reverse(), (record) => record.subject);
    const ends = await endsOf(snapshot, subject);
    for (const uid of subject)
      lives.set(uid, await lifeOf(uid, records.get(uid)?.map(decodeRecord) ?? [], ends, late));
    if (budget < 0) break;
  }
  return { lives, isWhole: budget >= 0 };
}

/** By position. These records are read again with their bodies, as only a body has the version of a deletion. */
async function endsOf(snapshot: Snapshot, subject: readonly string[]): Promise<Map<number, Moment>> {
  const ends = new Map<number, Moment>();
  for await (const page of pagesOf(snapshot, { subject, type: 'gone', withBodies: true }))
    for (const record of page.map(decodeRecord))
      if (isRecordOf(record, 'gone')) ends.set(record.position, momentOfEnd(record));
  return ends;
}

async function latestRecordsOf(
  snapshot: Snapshot,
  subject: readonly string[],
  most: number,
): Promise<StoredRecord[]> {
  const found: StoredRecord[] = [];
  for (let isFull = true; isFull && found.length < most; ) {
    const upTo = (found.at(-1)?.position ?? snapshot.head.position + 1) - 1;
    const limit = Math.min(RECORDS_PER_READ, most - found.length);
    const page = await snapshot.records({ subject, upTo, descending: true, limit });
    found.push(...page);
    isFull = page.length === limit;
  }
  return found;
}
