import type { Json } from './json.ts';

/*
 * In Node.js 24, `JSON.parse` can give the wrong key: once it has read {"\\":1}, it reads {"\n":1} as the same.
 * See https://github.com/nodejs/node/issues/63785. Nearly every object has escaped keys, in its managedFields,
 * but it takes a key with a backslash of its own to set this off. So the slow way is taken only after one.
 */

const ESCAPED_BACKSLASH = /\\(?:\\|u005[cC])/;
/** With the colon, if it is a key. */
const STRING = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

let hasMetBackslashInKey = false;

/** Call it with each valid text that is parsed. */
export function mayHaveWrongKeys(text: string): boolean {
  if (!text.includes('\\')) return false;
  hasMetBackslashInKey ||=
    ESCAPED_BACKSLASH.test(text) &&
    [...text.matchAll(STRING)].some(([token, , colon]) => colon && ESCAPED_BACKSLASH.test(token));
  return hasMetBackslashInKey;
}

/** Has the text parsed with a number in place of each key, and puts the keys back. */
export function parseWithKeysAside(text: string, parse: (text: string) => Json): Json {
  const keys = new Map<string, string>();
  const numbered = text.replace(STRING, (token, quoted: string, colon: string | undefined) => {
    if (!colon) return token;
    const name = `k${keys.size}`;
    keys.set(name, JSON.parse(quoted));
    return `"${name}":`;
  });
  const restore = (value: Json): Json => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(restore);
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [keys.get(name), restore(field)]));
  };
  return restore(parse(numbered));
}
