import { isCopyingAnnotation } from '../conventions/read-marks.ts';
import { dig, digText, isJsonObject, type Json, type JsonObject, pointerTo } from '../json/json.ts';
import { parseJson } from '../json/parse-json.ts';
import { type Path, Redaction } from '../secrets/redaction.ts';
import { isSecretManifest, valuesOfSecret } from '../secrets/secret-manifests.ts';

/* What version 1 of the decider took for a secret in a rendered manifest. Its decisions replay by this, so it never changes. */

const SECRET_LIKE_NAME =
  /pass(w|phrase|code|_|$)|pwd|secret|token|credential|authorization|connection_?string|keys?(_|$)|(^|_)(pw|auth|dsn|salt)(_\d+)?$/;
const SECRET_LIKE_VALUE = /:\/\/[^/\s:@]{0,200}:[^/\s@]{1,500}@|(password|pwd|secret|token|key)=[^\s;&]/i;

const KEEP_MARKS = [
  'helm.sh/resource-policy',
  'argocd.argoproj.io/sync-options',
  'kustomize.toolkit.fluxcd.io/prune',
  'kapp.k14s.io/delete-strategy',
];

/** Later versions know more marks. */
function isMark(key: string): boolean {
  return key.startsWith('sexton.dev/') || key.startsWith('janitor/') || KEEP_MARKS.includes(key);
}

/** The pointers, in order. It alters the manifest. */
export function secretsByFirstCheck(manifest: JsonObject, namedPaths: readonly Path[]): string[] {
  const named = new Redaction();
  for (const path of namedPaths) named.hideMatches(manifest, path, isMark);
  const found = [...named.originals.keys(), ...secretsIn(manifest, '', namedPaths)];
  const copies = found.length > 0 ? annotationsOf(manifest, '', isCopyingAnnotation) : [];
  return [...found, ...copies].sort();
}

function secretsIn(node: Json, at: string, namedPaths: readonly Path[]): string[] {
  if (typeof node !== 'object' || node === null) return [];
  const holdsManifest = (_key: string, text: string): boolean => {
    const copy = text.trimStart().startsWith('{') ? parseJson(text) : undefined;
    return isJsonObject(copy) && secretsByFirstCheck(copy, namedPaths).length > 0;
  };
  return [
    ...(isJsonObject(node) && isSecretManifest(node) ? partsOfSecret(node, at) : []),
    ...annotationsOf(node, at, holdsManifest),
    ...Object.entries(node).flatMap(([key, child]) => [
      ...(/^env|Env/.test(key) ? secretVariables(child, pointerTo(at, key)) : []),
      ...secretsIn(child, pointerTo(at, key), namedPaths),
    ]),
  ];
}

function partsOfSecret(secret: JsonObject, at: string): string[] {
  const values = valuesOfSecret(secret);
  return [
    ...annotationsOf(
      secret,
      at,
      (key, text) => isCopyingAnnotation(key) || values.some((each) => text.includes(each)),
    ),
    ...['data', 'stringData'].flatMap((field) =>
      entriesOf(secret[field]).flatMap(([key]) => (isMark(key) ? [] : pointerTo(`${at}/${field}`, key))),
    ),
  ];
}

function annotationsOf(node: Json, at: string, reveals: (key: string, text: string) => boolean): string[] {
  const annotations = dig(node, 'metadata', 'annotations');
  return entriesOf(isJsonObject(annotations) ? annotations : undefined).flatMap(([key, text]) =>
    typeof text === 'string' && !isMark(key) && reveals(key, text)
      ? pointerTo(`${at}/metadata/annotations`, key)
      : [],
  );
}

function secretVariables(env: Json, at: string): string[] {
  return entriesOf(env).flatMap(([key, item]) => {
    if (isJsonObject(item))
      return isSecretVariable(digText(item, 'name') ?? key, item.value) ? `${pointerTo(at, key)}/value` : [];
    const [name = ''] = Array.isArray(env) ? String(item).split('=') : [key];
    return isSecretVariable(name, item) ? pointerTo(at, key) : [];
  });
}

function isSecretVariable(name: string, value: Json | undefined): boolean {
  if (typeof value === 'object' || value === undefined || value === '') return false;
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|[.-]/g, '_').toLowerCase();
  return SECRET_LIKE_NAME.test(words) || SECRET_LIKE_VALUE.test(String(value));
}

function entriesOf(value: Json | undefined): [string, Json][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}
