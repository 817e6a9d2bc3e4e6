import { memoized } from '../collections.ts';

const UNIT_MS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;

/**
 * Also the CRD's pattern, so it keeps to what both JavaScript and RE2 accept. A capital M could be
 * a month or a minute, and so is neither.
 */
export const DURATION = /^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$/;

/** About a hundred years. Anything longer is a mistake, and would soon overflow. */
const MAX_DURATION_MS = 36_500 * UNIT_MS.d;

/** Milliseconds in a duration such as `90s`, `1.5h` or `1d12h`; null if it is not one. */
export function parseDuration(text: string): number | null {
  if (!DURATION.test(text)) return null;
  let totalMs = 0;
  for (const [, count, unit] of text.toLowerCase().matchAll(/([\d.]+) ?(ms|[smhdw])/g)) {
    totalMs += Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  }
  return totalMs <= MAX_DURATION_MS ? Math.round(totalMs) : null;
}

/** For a duration that a schema has already checked. Rules have few, and every decision asks. */
export const durationMs = memoized((text) => {
  const parsed = parseDuration(text);
  if (parsed === null) throw new Error(`Not a duration: ${text}`);
  return parsed;
});

/** A duration for people, in its two largest units: `3m20s`. */
export function formatDuration(totalMs: number): string {
  if (totalMs < 1000) return `${Math.max(0, Math.round(totalMs))}ms`;
  const units = ['d', 'h', 'm', 's'] as const;
  const first = units.findIndex((unit) => totalMs >= UNIT_MS[unit]);
  let restMs = totalMs;
  let text = '';
  for (const unit of units.slice(first, first + 2)) {
    const count = Math.floor(restMs / UNIT_MS[unit]);
    restMs -= count * UNIT_MS[unit];
    if (count > 0) text += `${count}${unit}`;
  }
  return text;
}
