import { dig, digText, isJsonObject, type Json, type JsonObject } from '../json/json.ts';

const SECRET_LIKE_NAME =
  /pass(word|wd|phrase|\b|_)|pwd|secret|token|credential|(api|access|private|signing|license|master)[_.-]?key|(^|[_.-])(key|auth|dsn|salt)$|authorization|connection[_.-]?string/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]{0,200}:[^/\s@]{1,500}@/;

/** Tools that copy a manifest, or a token, into an annotation, some of them compressed. */
const COPYING_ANNOTATION = /last-applied|\/(original|applied)$|token-secret\.value$/i;

/** Shorter values turn up in ordinary text by chance. */
const MIN_SEARCHED_LENGTH = 6;

export function isSecretManifest(node: JsonObject): boolean {
  return node.kind === 'Secret' && (node.apiVersion ?? 'v1') === 'v1';
}

/** `env`, and what charts and operators call it: `extraEnv`, `envVars`. */
export function isEnvField(key: string): boolean {
  return /^env|Env/.test(key);
}

export function isSecretVariable(name: string | undefined, value: Json | undefined): boolean {
  if (typeof value === 'object' || value === undefined || value === '') return false;
  return SECRET_LIKE_NAME.test(name ?? '') || URL_WITH_PASSWORD.test(String(value));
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
