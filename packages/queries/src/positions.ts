import type { Snapshot } from '@sexton/engine';
import { type Instant, instantOf, Problem, parseDuration, parseInstant } from '@sexton/model';
import { describeCut } from './caveats.ts';

/** Reads a time, a duration before now, or `now`. */
export function parseTime(text: string, now: Instant): Instant {
  if (text.trim().toLowerCase() === 'now') return now;
  const agoMs = parseDuration(text);
  const time = agoMs === null ? parseInstant(text) : instantOf(Math.max(0, Date.parse(now) - agoMs));
  if (time) return time;
  throw new Problem(
    'input',
    `Cannot read "${text}" as a duration, such as 24h, or a time, such as 2026-01-31T09:00:00Z.`,
  );
}

/** Null unless the text is the position of a record, as in `120` or `#120`. */
export function parsePosition(text: string): number | null {
  const [, digits] = /^#?(\d{1,15})$/.exec(text.trim()) ?? [];
  return digits ? Number(digits) : null;
}

/** Parses a position, given either as a number or as a time, which means the last record up to then. */
export async function positionAt(
  snapshot: Snapshot,
  text: string | undefined,
  now: Instant,
): Promise<number> {
  const head = snapshot.head.position;
  if (text === undefined) return head;
  const given = parsePosition(text);
  if (given !== null && given > head) throw new Problem('input', `The log ends at record ${head}.`);
  const time = given === null ? parseTime(text, now) : null;
  const position = time ? await lastPositionBy(snapshot, time) : Number(given);
  const [pruning] = await snapshot.select('prunings');
  if (pruning && position < pruning.cut.position) throw new Problem('not-found', describeCut(pruning.cut));
  if (position === 0) throw new Problem('not-found', `The log begins after ${time ?? 'record 0'}.`);
  return position;
}

/** The last record up to a time; 0 if that is before the log's start, or its cut. */
export async function lastPositionBy(snapshot: Snapshot, time: Instant): Promise<number> {
  const [pruning] = await snapshot.select('prunings');
  if (pruning && time < pruning.cut.at) return 0;
  let [low, high] = [pruning?.cut.position ?? 0, snapshot.head.position];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const [record] = await snapshot.records({ positions: [middle], limit: 1 });
    if (record && record.at <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}
