import { recordAt, recordsOfType, type Snapshot } from '@sexton/engine';
import { compareVersions, digText, type Instant, parseJson, type RecordOf } from '@sexton/model';
import type { Row } from '@sexton/state';

/** The finalizer of an owner that waits for its dependents. */
export const FOREGROUND = 'foregroundDeletion';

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
  const first = await recordAt(snapshot, object.leavingPosition, 'observed');
  if (first)
    return { start: momentOfVersion(first), end, isForeground: first.entry.finalizers.includes(FOREGROUND) };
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
  const query = { subject: uid, descending: true, withBodies: true, limit: 1 };
  const [record] = goneAt ? await recordsOfType(snapshot, 'gone', query) : [];
  return record ? momentOfEnd(record) : null;
}

export function momentOfVersion({ entry, at, position }: RecordOf<'observed'>): Moment {
  return { version: entry.resourceVersion, from: at, to: at, position };
}

/** The record must have been read with its body. */
export function momentOfEnd({ entry, at, position, body }: RecordOf<'gone'>): Moment {
  const version = digText(parseJson(body ?? ''), 'metadata', 'resourceVersion') ?? null;
  return { version, from: entry.evidence === 'event' ? at : entry.notBefore, to: at, position };
}
