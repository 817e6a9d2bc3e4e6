/**
 * The one spelling of a value that hashes are taken over: keys sorted by UTF-16 code unit, no
 * spaces, and undefined fields left out. Stored logs depend on it, so it can never change.
 */
export function canonicalJson(value: unknown): string {
  const parts: string[] = [];
  write(value, parts);
  // Text that is built up with += stays a tree of its pieces, at many times the size.
  return parts.join('');
}

function write(value: unknown, parts: string[]): void {
  if (typeof value === 'string') parts.push(quoted(value));
  else if (typeof value === 'bigint') parts.push(String(value));
  else if (typeof value !== 'object' || value === null) parts.push(JSON.stringify(value) ?? 'null');
  else if (Array.isArray(value)) {
    let before = '[';
    for (const item of value) {
      parts.push(before);
      write(item, parts);
      before = ',';
    }
    parts.push(before === '[' ? '[]' : ']');
  } else {
    let before = '{';
    for (const key of Object.keys(value).sort()) {
      const field = (value as Record<string, unknown>)[key];
      if (field === undefined) continue;
      parts.push(before, labelOf(key));
      write(field, parts);
      before = ',';
    }
    parts.push(before === '{' ? '{}' : '}');
  }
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
