import { mayHaveWrongKeys, parseWithKeysAside } from './escaped-keys.ts';
import type { Json } from './json.ts';

/** Spelt out, which lets the search skip ahead. */
const SIXTEEN_DIGITS = new RegExp('\\d'.repeat(16));
const MAY_HOLD_BIG_INTEGER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const INTEGER = /^-?\d+$/;

/**
 * Parses JSON without rounding integers. Returns undefined for anything else, because the
 * parser's own error quotes its input, and the input may be a Secret.
 */
export function parseJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    return mayHaveWrongKeys(text)
      ? parseWithKeysAside(text, (plain) => unrounded(plain, JSON.parse(plain)))
      : unrounded(text, value);
  } catch {
    return undefined;
  }
}

function unrounded(text: string, parsed: Json): Json {
  return SIXTEEN_DIGITS.test(text) && MAY_HOLD_BIG_INTEGER.test(text)
    ? parseWithBigIntegers(text, parsed)
    : parsed;
}

/** Carries big integers through the native parser as strings, under a mark no real string has. */
function parseWithBigIntegers(text: string, rounded: Json): Json {
  const taken = new Set(JSON.stringify(rounded).match(/bigint\d+:/g));
  let serial = 0;
  while (taken.has(`bigint${serial}:`)) serial += 1;
  const mark = `bigint${serial}:`;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token,
  );
  return JSON.parse(marked, (_key, value: Json) =>
    typeof value === 'string' && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}
