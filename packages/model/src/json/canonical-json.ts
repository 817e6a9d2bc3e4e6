/**
 * The one spelling of a value that hashes are taken over: keys sorted by UTF-16 code unit, no
 * spaces, and undefined fields left out. Stored logs depend on it, so it can never change.
 */
export function canonicalJson(value: unknown): string {
  const text = write(value);
  // Text that is built up with += stays a tree of its pieces, at many times the size, until it is read.
  text.charCodeAt(0);
  return text;
}

function write(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  let [text, separator] = ['', ''];
  if (Array.isArray(value)) {
    for (const item of value) {
      text += separator + write(item);
      separator = ',';
    }
    return `[${text}]`;
  }
  for (const key of sortedKeys(value)) {
    const field = (value as Record<string, unknown>)[key];
    if (field === undefined) continue;
    text += separator + labelOf(key) + write(field);
    separator = ',';
  }
  return `{${text}}`;
}

/** For the few keys that most objects have, `sort` spends longer setting up than this takes. */
function sortedKeys(value: object): string[] {
  const keys = Object.keys(value);
  if (keys.length > 24) return keys.sort();
  for (let next = 1; next < keys.length; next += 1) {
    const key = keys[next] as string;
    let place = next;
    for (; place > 0 && (keys[place - 1] as string) > key; place -= 1)
      keys[place] = keys[place - 1] as string;
    keys[place] = key;
  }
  return keys;
}

/** Objects have few keys between them. */
const labels = new Map<string, string>();
const MAX_LABELS = 5000;

function labelOf(key: string): string {
  const known = labels.get(key);
  if (known !== undefined) return known;
  if (labels.size >= MAX_LABELS) labels.clear();
  const label = `${JSON.stringify(key)}:`;
  if (key.length < 100) labels.set(key, label);
  return label;
}

/** Printable ASCII, less the quote and the backslash. */
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

function quoted(text: string): string {
  return NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text);
}

/** Whether two values have the same canonical form, without writing it out. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  const own = (fields: Record<string, unknown>, key: string): unknown =>
    Object.hasOwn(fields, key) ? fields[key] : undefined;
  return (
    Object.keys(left).every((key) => sameJson(left[key], own(right, key))) &&
    Object.keys(right).every((key) => right[key] === undefined || Object.hasOwn(left, key))
  );
}
