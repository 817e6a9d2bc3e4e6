import {
  compareVersions,
  decodeRecord,
  digText,
  type Instant,
  isRecordOf,
  parseJson,
  type Row,
  type Snapshot,
} from '@sexton/core';

const PAGE_SIZE = 100;

/** When something happened, as closely as the log can say. */
export interface Moment {
  /** Null if no event showed it. */
  readonly version: string | null;
  /** It happened between these. */
  readonly from: Instant | null;
  readonly to: Instant;
  readonly position: number;
}

export interface Departure {
  /** The first sign of its deletion. */
  readonly start: Moment;
  readonly end: Moment | null;
  /** Whether it waited for its dependents. */
  readonly isForeground: boolean;
}

/** Null for an object that nothing has been seen to delete. */
export async function departureOf(snapshot: Snapshot, object: Row<'objects'>): Promise<Departure | null> {
  const end = await endOf(snapshot, object);
  let first: Omit<Departure, 'end'> | undefined;
  for (let upTo = object.position, isIntact = !object.terminating; !isIntact; ) {
    const page = (
      await snapshot.records({
        subject: object.uid,
        type: 'observed',
        upTo,
        descending: true,
        limit: PAGE_SIZE,
      })
    ).map(decodeRecord);
    for (const { entry, at, position } of page.filter((record) => isRecordOf(record, 'observed'))) {
      isIntact ||= !entry.terminating;
      if (isIntact) break;
      first = {
        start: { version: entry.resourceVersion, from: at, to: at, position },
        isForeground: entry.finalizers.includes('foregroundDeletion'),
      };
    }
    isIntact ||= page.length < PAGE_SIZE;
    upTo = (page.at(-1)?.position ?? 0) - 1;
  }
  if (first) return { ...first, end };
  return end && { start: end, end, isForeground: false };
}

/**
 * Whether one thing is known to have happened before another. The log's order will not do, as the
 * watches of different kinds run at different speeds. The versions of one etcd are in order.
 */
export function isBefore(earlier: Moment, later: Moment): boolean {
  if (earlier.version !== null && later.version !== null)
    return compareVersions(earlier.version, later.version) === 'older';
  return later.from !== null && earlier.to <= later.from;
}

async function endOf(snapshot: Snapshot, { uid, goneAt }: Row<'objects'>): Promise<Moment | null> {
  const [stored] = goneAt
    ? await snapshot.records({ subject: uid, type: 'gone', descending: true, withBodies: true, limit: 1 })
    : [];
  const record = stored && decodeRecord(stored);
  if (!record || !isRecordOf(record, 'gone')) return null;
  const { entry, at, position, body } = record;
  const version = digText(parseJson(body ?? ''), 'metadata', 'resourceVersion') ?? null;
  return { version, from: entry.evidence === 'event' ? at : entry.notBefore, to: at, position };
}
