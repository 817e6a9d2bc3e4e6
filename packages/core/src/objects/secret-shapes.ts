import { dig, digText, isJsonObject, type Json, type JsonObject } from '../json/json.ts';

/** Tested against the name in lower case, with `_` between its words. */
const SECRET_LIKE_NAME =
  /pass(w|phrase|code|_|$)|pwd|secret|token|credential|authorization|connection_?string|keys?(_|$)|(^|_)(pw|auth|dsn|salt)(_\d+)?$/;
/** A URL or a connection string with a password in it. */
const SECRET_LIKE_VALUE = /:\/\/[^/\s:@]{0,200}:[^/\s@]{1,500}@|(password|pwd|secret|token|key)=[^\s;&]/i;

/** Tools that copy a manifest, a command line or a token into an annotation, some of them compressed. */
const COPYING_ANNOTATION = /last-applied|\/(original|applied|change-cause)$|token-secret\.value$/i;

/** Shorter values turn up in ordinary text by chance. */
const MIN_SEARCHED_LENGTH = 6;

/** A template can misspell its kind or its version, and hold the values all the same. */
export function isSecretManifest({ kind, apiVersion, stringData }: JsonObject): boolean {
  if (typeof kind !== 'string') return false;
  return isJsonObject(stringData) || (/^\s*secrets?\s*$/i.test(kind) && !String(apiVersion).includes('.'));
}

/** `env`, and what charts and operators call it: `extraEnv`, `envVars`. */
export function isEnvField(key: string): boolean {
  return /^env|Env/.test(key);
}

export function isSecretVariable(name: string | undefined, value: Json | undefined): boolean {
  if (typeof value === 'object' || value === undefined || value === '') return false;
  return isSecretLikeName(name ?? '') || SECRET_LIKE_VALUE.test(String(value));
}

/** Every version of every Pod has the same few. */
const knownNames = new Map<string, boolean>();
const MAX_KNOWN = { names: 5000, length: 100 };

function isSecretLikeName(name: string): boolean {
  const known = knownNames.get(name);
  if (known !== undefined) return known;
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|[.-]/g, '_').toLowerCase();
  const isSecretLike = SECRET_LIKE_NAME.test(words);
  if (knownNames.size >= MAX_KNOWN.names) knownNames.clear();
  if (name.length <= MAX_KNOWN.length) knownNames.set(name, isSecretLike);
  return isSecretLike;
}

export function isCopyingAnnotation(key: string): boolean {
  return COPYING_ANNOTATION.test(key);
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
