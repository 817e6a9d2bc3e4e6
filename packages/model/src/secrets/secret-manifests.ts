import { isCopyingAnnotation, isPlainAnnotation } from '../conventions/read-marks.ts';
import { dig, digText, isJsonObject, type JsonObject } from '../json/json.ts';
import { parseInstant } from '../time/instant.ts';
import { wordSet, wordsOf } from './secret-names.ts';

/** The last words of keys whose values name something. */
const NAMING_WORDS = wordSet(`
  name names namespace namespaces uid kind owner team app component environment source from to by of for`);
const NAMES = /^[\w./:@, *-]{0,253}$/;

/** Shorter values turn up in ordinary text by chance. */
const MIN_SEARCHED_LENGTH = 6;
/** Past this many comparisons of a value with an annotation, none is made, and no annotation is trusted. */
const MAX_COMPARISONS = 100_000;

/** A template can misspell its kind or its version, and hold the values all the same. */
export function isSecretManifest(node: JsonObject): boolean {
  if (typeof node.kind !== 'string') return false;
  const { kind, apiVersion, stringData } = node;
  const hasGroup = typeof apiVersion === 'string' && apiVersion.includes('.');
  return isJsonObject(stringData) || (/^\s*secrets?\s*$/i.test(kind) && !hasGroup);
}

/**
 * Says which annotations of a Secret are safe to keep. One may hold a value that the Secret had before a rotation, and
 * nothing is left to compare that with. So an annotation is kept only if its key or its shape shows what it is.
 */
export function safeAnnotationsOf(secret: JsonObject): (key: string, text: string) => boolean {
  const values = valuesOfSecret(secret);
  const comparisons = values.length * Object.keys(dig(secret, 'metadata', 'annotations') ?? {}).length;
  return (key, text) => {
    if (isCopyingAnnotation(key)) return false;
    if (isPlainAnnotation(key) || key.startsWith('kubernetes.io/service-account.')) return true;
    if (text.length < MIN_SEARCHED_LENGTH || /^(?:en|dis)abled$/.test(text) || parseInstant(text))
      return true;
    if (!NAMING_WORDS.has(wordsOf(key).at(-1) ?? '') || !NAMES.test(text)) return false;
    return comparisons <= MAX_COMPARISONS && !values.some((value) => text.includes(value));
  };
}

/** A Secret's values, encoded and plain, to search its annotations for. */
export function valuesOfSecret(secret: JsonObject): string[] {
  const textsOf = (field: string): string[] => {
    const values = dig(secret, field);
    return isJsonObject(values) ? Object.keys(values).map((key) => digText(values, key) ?? '') : [];
  };
  const encoded = textsOf('data');
  const decoded = encoded.map((value) => Buffer.from(value, 'base64').toString().trim());
  return [...encoded, ...decoded, ...textsOf('stringData')].filter(
    (value) => value.length >= MIN_SEARCHED_LENGTH,
  );
}
