import { z } from 'zod';
import { memoized } from '../collections.ts';

/** A moment in UTC with milliseconds. All have one width, so they compare as strings. */
export type Instant = string;

const INSTANT = /^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const LAST_INSTANT_MS = Date.parse('9999-12-31T23:59:59.999Z');

export const instant = z.string().regex(INSTANT);

export function instantOf(epochMs: number): Instant {
  return new Date(Math.min(epochMs, LAST_INSTANT_MS)).toISOString();
}

const DATE_AND_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d(?:\.\d+)?))? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Whether a text is a time of day that does not say where. */
export function lacksZone(text: string): boolean {
  const [, , hours, , , zone] = DATE_AND_TIME.exec(text) ?? [];
  return hours !== undefined && zone === undefined;
}

/** Reads an ISO 8601 date or time. Without an offset it is UTC, whatever the machine's zone. */
export function parseInstant(text: string | undefined): Instant | null {
  const form = DATE_AND_TIME.exec(text ?? '');
  if (!form) return null;
  const [, day = '', hours = '00', minutes = '00', seconds = '00', zone = ''] = form;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).slice(-2) || '00'}` : 'Z';
  const epochMs = Date.parse(`${day}T${hours}:${minutes}:${seconds}${offset}`);
  // Date.parse takes 31 February for a day in March.
  if (Number.isNaN(epochMs) || new Date(day).getUTCDate() !== Number(day.slice(-2))) return null;
  const at = instantOf(epochMs);
  return INSTANT.test(at) ? at : null;
}

/** The objects of a wave share a few times between them. */
const epochMsOf = memoized(Date.parse, 1000);

export function plus(at: Instant, durationMs: number): Instant {
  return durationMs === 0 ? at : instantOf(epochMsOf(at) + durationMs);
}

export function elapsedMs(from: Instant, to: Instant): number {
  return epochMsOf(to) - epochMsOf(from);
}

export function latest(first: Instant, ...others: readonly (Instant | null | undefined)[]): Instant {
  return others.reduce<Instant>((most, at) => (at && at > most ? at : most), first);
}
