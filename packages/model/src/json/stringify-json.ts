import { randomUUID } from 'node:crypto';

/** As `JSON.stringify`, but integers past 2^53 stay numbers, with all their digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    const mark = randomUUID();
    const marked = JSON.stringify(
      value,
      (_key, each: unknown) => (typeof each === 'bigint' ? mark + each : each),
      indent,
    );
    return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
  }
}
