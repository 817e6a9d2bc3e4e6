import { MAX_RECORD_DEPTH, nestsDeeperThan } from '@sexton/model';

const UNSTORABLE = /[\0\uffff\p{Surrogate}]/gu;
const MAY_NEED_CHANGE = /[\0\uffff\ud800-\udfff]/;
const ESCAPED = /\uffff([0-9a-f]{4})/g;

const toEscape = (unit: string): string => `\uffff${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const fromEscape = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));

/**
 * Postgres refuses NUL and lone surrogates in text and in jsonb, and Kubernetes allows NUL. Each is
 * stored as U+FFFF, which is not a character, and four hex digits. Other text is stored as it is.
 */
export function escapeText<T>(value: T): T {
  return isPlain(value) ? value : (mapText(value, (text) => text.replace(UNSTORABLE, toEscape)) as T);
}

export function unescapeText<T>(value: T): T {
  return isPlain(value) ? value : (mapText(value, (text) => text.replace(ESCAPED, fromEscape)) as T);
}

/** Searches the JSON text for escapes first, which is cheaper than walking the parsed value. */
export function parseStored(json: string): unknown {
  const value: unknown = JSON.parse(json);
  // Sexton never writes a record this deep. Kept as text, it fails its hash like any altered record, and can still be exported.
  if (json.length > 2 * MAX_RECORD_DEPTH && nestsDeeperThan(value, MAX_RECORD_DEPTH)) return json;
  return json.includes('\uffff') ? unescapeText(value) : value;
}

/** The JSON of `escaped()`, which is only called if the value may need it. */
export function stringifyStored(value: unknown, escaped: () => unknown): string {
  const json = JSON.stringify(value);
  return /\\u(0000|d[89a-f])|\uffff/.test(json) ? JSON.stringify(escaped()) : json;
}

/** Whether a value needs no escaping or unescaping. That is true of nearly all, and saves a copy. */
function isPlain(value: unknown): boolean {
  if (typeof value === 'string') return !MAY_NEED_CHANGE.test(value);
  if (typeof value !== 'object' || value === null) return true;
  return Array.isArray(value)
    ? value.every(isPlain)
    : Object.keys(value).every(isPlain) && Object.values(value).every(isPlain);
}

function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapText(item, change)]));
}
