import { zoned } from '../deletions/zoned.ts';

const INSTANT = /^\d{4}-\d\d-\d\dT.*Z$/;

/** What goes into the URL for a typed time. */
export function fromTyped(text: string, now: string): string {
  return text === 'now' ? '0s' : zoned(text, new Date(now));
}

/** An instant in the URL is shown in local time, in a form that can be typed back. */
export function toTyped(value: string): string {
  const date = new Date(value);
  if (!INSTANT.test(value) || Number.isNaN(+date)) return value;
  const local = new Date(+date - date.getTimezoneOffset() * 60_000).toISOString();
  return local.replace('T', ' ').replace(/(\.000)?Z$/, '');
}
