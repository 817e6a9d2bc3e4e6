import type { Snapshot } from '@sexton/engine';
import { elapsedMs, type Instant, Problem } from '@sexton/model';
import { gapsWithin } from '../gaps.ts';
import type { LogStatus } from '../log-status.ts';
import { lastPositionBy, parsePosition, parseTime, positionAt } from '../positions.ts';

/** A time, and the last record up to it. */
export interface PastTime {
  readonly position: number;
  readonly at: Instant;
}

/** Reads a position, a time, or a duration before now. One that is before the log is refused, or else moved to its start. */
export async function pastTimeOf(
  snapshot: Snapshot,
  text: string,
  { now, isExported, cut }: LogStatus,
  ifEarlier: 'refuse' | 'from-start' = 'refuse',
): Promise<PastTime> {
  if (ifEarlier === 'from-start' && parsePosition(text) === null) {
    const at = parseTime(text, now);
    if ((await lastPositionBy(snapshot, at)) === 0)
      return { position: cut?.position ?? 0, at: cut?.at ?? at };
  }
  const position = await positionAt(snapshot, text, now);
  if (parsePosition(text) !== null) {
    const [record] = await snapshot.records({ positions: [position], limit: 1 });
    return { position, at: record?.at ?? now };
  }
  const at = parseTime(text, now);
  if (at <= now) return { position, at };
  throw new Problem(
    'input',
    `${at} is ${isExported ? `after the file was exported, at ${now}` : 'in the future'}.`,
  );
}

/** Says so if nothing was recording at a time. The log then shows the cluster as it was earlier. */
export async function notRecordingAt(
  snapshot: Snapshot,
  at: Instant,
  { leaders: { watcher } }: LogStatus,
): Promise<string | undefined> {
  const gap = (await gapsWithin(snapshot, at, at)).find(
    ({ code, from, to }) => code === 'not-recording' && from < at && at < to,
  );
  // A watcher that was killed may have recorded for a while after its last heartbeat, but nothing shows for how long.
  const silenceMs = watcher && watcher.state !== 'running' ? elapsedMs(watcher.heartbeatAt, at) : 0;
  const since = gap?.from ?? (silenceMs > 0 ? watcher?.heartbeatAt : undefined);
  return (
    since && `Sexton is not known to have been recording at ${at}. Changes after ${since} may be missing.`
  );
}
