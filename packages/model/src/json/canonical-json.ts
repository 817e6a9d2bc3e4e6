/**
 * The one spelling of a value that hashes are taken over: keys sorted by UTF-16 code unit, no
 * spaces, and undefined fields left out. Stored logs depend on it, so it can never change.
 */
export function canonicalJson(value: unknown): string {
  const length = write(value, scratch, 0);
  if (length <= scratch.length) return scratch.toString('utf8', 0, length);
  const bytes = Buffer.alloc(length);
  write(value, bytes, 0);
  return bytes.toString();
}

/*
 * The text is written as bytes, as joining its many small pieces is slower, and leaves much garbage. Each function below
 * writes at an index, and returns the next. A buffer ignores what is written past its end, so a text that does not fit is
 * still measured.
 */
const scratch = Buffer.alloc(256 * 1024);

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const LIST = { open: 0x5b, close: 0x5d };
const OBJECT = { open: 0x7b, close: 0x7d };
const PRINTABLE = { first: 0x20, last: 0x7e };
/** From about this length, `JSON.stringify` is quicker than a loop. */
const LONG_STRING = 256;

function write(value: unknown, bytes: Buffer, start: number): number {
  if (typeof value === 'string') return writeString(value, bytes, start);
  if (Array.isArray(value)) return writeList(value, bytes, start);
  if (typeof value === 'object' && value !== null)
    return writeObject(value as Record<string, unknown>, bytes, start);
  const isLiteral = typeof value === 'boolean' || typeof value === 'bigint' || Number.isFinite(value);
  const text = isLiteral ? String(value) : 'null';
  for (let index = 0; index < text.length; index += 1) bytes[start + index] = text.charCodeAt(index);
  return start + text.length;
}

function writeList(items: readonly unknown[], bytes: Buffer, start: number): number {
  let end = start;
  bytes[end++] = LIST.open;
  for (const item of items) {
    if (end > start + 1) bytes[end++] = COMMA;
    end = write(item, bytes, end);
  }
  bytes[end++] = LIST.close;
  return end;
}

function writeObject(fields: Record<string, unknown>, bytes: Buffer, start: number): number {
  let end = start;
  bytes[end++] = OBJECT.open;
  for (const key of sortedKeys(fields)) {
    const field = fields[key];
    if (field === undefined) continue;
    if (end > start + 1) bytes[end++] = COMMA;
    end = writeString(key, bytes, end);
    bytes[end++] = COLON;
    end = write(field, bytes, end);
  }
  bytes[end++] = OBJECT.close;
  return end;
}

function writeString(text: string, bytes: Buffer, start: number): number {
  const { length } = text;
  if (length >= LONG_STRING) return writeEscaped(text, bytes, start);
  let end = start;
  bytes[end++] = QUOTE;
  for (let index = 0; index < length; index += 1) {
    const code = text.charCodeAt(index);
    if (code < PRINTABLE.first || code > PRINTABLE.last || code === QUOTE || code === BACKSLASH)
      return writeEscaped(text, bytes, start);
    bytes[end++] = code;
  }
  bytes[end++] = QUOTE;
  return end;
}

/** `JSON.stringify` escapes lone surrogates, so its text comes through UTF-8 unchanged. */
function writeEscaped(text: string, bytes: Buffer, start: number): number {
  const json = JSON.stringify(text);
  const end = start + Buffer.byteLength(json);
  if (end <= bytes.length) bytes.write(json, start);
  return end;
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
