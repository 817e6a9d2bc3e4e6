import { parseDuration } from '../time/duration.ts';
import { type Instant, lacksZone, parseInstant, plus } from '../time/instant.ts';

/** Gives the time of expiry, `NEVER`, or null for a text in another format. */
type ExpiryFormat = (text: string, createdAt: Instant) => Instant | null;

/** A label or an annotation by which an object says when it expires. */
export interface ExpiryMark {
  readonly key: string;
  readonly formats: readonly ExpiryFormat[];
  /** What to write instead of a value that cannot be read. */
  readonly expected: string;
}

/** It sorts after every instant, so it is always the latest. */
export const NEVER = 'never';

export function timeToLive(text: string, createdAt: Instant): Instant | null {
  if (/^(forever|never)$/i.test(text)) return NEVER;
  // To some tools a bare 0 is "at once", and to others "never".
  const ttlMs = text === '0' ? null : parseDuration(text);
  return ttlMs === null ? null : plus(createdAt, ttlMs);
}

/** Refuses Go's zero time and the Unix epoch, which a template writes when it has no date. */
export function dateInUtc(text: string): Instant | null {
  const at = parseInstant(text);
  return at !== null && at >= '1971' ? at : null;
}

export function dateWithZone(text: string): Instant | null {
  return lacksZone(text) ? null : dateInUtc(text);
}
