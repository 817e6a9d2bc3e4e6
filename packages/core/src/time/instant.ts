import { z } from 'zod';

/** A moment in UTC with milliseconds. All have one width, so they compare as strings. */
export type Instant = string;

const INSTANT = /^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const LAST_INSTANT_MS = Date.parse('9999-12-31T23:59:59.999Z');

export const instant = z.string().regex(INSTANT);

export function instantOf(epochMs: number): Instant {
  return new Date(Math.min(epochMs, LAST_INSTANT_MS)).toISOString();
}

/** Reads an RFC 3339 date or time. Without an offset it is UTC, whatever the machine's zone. */
export function parseInstant(text: string | undefined): Instant | null {
  const form = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/i.exec(
    text ?? '',
  );
  if (!form) return null;
  const [, day = '', time = '00:00', offset = 'Z'] = form;
  const epochMs = Date.parse(`${day}T${time}${offset.toUpperCase()}`);
  // Date.parse takes 31 February for a day in March.
  if (Number.isNaN(epochMs) || !instantOf(Date.parse(day)).startsWith(day)) return null;
  return INSTANT.test(instantOf(epochMs)) ? instantOf(epochMs) : null;
}

export function plus(at: Instant, durationMs: number): Instant {
  return instantOf(Date.parse(at) + durationMs);
}

export function elapsedMs(from: Instant, to: Instant): number {
  return Date.parse(to) - Date.parse(from);
}

export function latest(first: Instant, ...others: readonly (Instant | null | undefined)[]): Instant {
  return others.reduce<Instant>((most, at) => (at && at > most ? at : most), first);
}
