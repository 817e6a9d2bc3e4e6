import { dig, digText, isJsonObject, type Json, type JsonObject, pointerTo } from '../json/json.ts';
import { parseJson } from '../json/parse-json.ts';
import { isMark } from './marks.ts';
import {
  isCopyingAnnotation,
  isEnvField,
  isSecretManifest,
  isSecretVariable,
  valuesOfSecret,
} from './secret-shapes.ts';

export const REDACTED = '[redacted]';

/** Real objects nest some 30 levels. What lies deeper than this is left out, as if redacted. */
export const MAX_BODY_DEPTH = 500;

type Container = JsonObject | Json[];
type Path = readonly string[];

/**
 * Replaces every secret value in the object with a placeholder, in place, and returns the JSON
 * Pointers of what it replaced. No digest is kept: a short password could be guessed from it.
 */
export function redact(object: JsonObject, namedPaths: readonly Path[], depth = 0): string[] {
  const pointers = new Set<string>();
  const trail: string[] = [];

  const hide = (parent: Container, ...keys: string[]): void => {
    (parent as JsonObject)[keys.at(-1) ?? ''] = REDACTED;
    pointers.add([...trail, ...keys].reduce(pointerTo, ''));
  };

  const hideNamed = (node: Json | undefined, [step, ...rest]: Path, walked: Path): void => {
    if (typeof node !== 'object' || node === null) return;
    for (const [key, child] of Object.entries(node)) {
      if ((step !== '*' && step !== key) || isMark(key)) continue;
      if (rest.length === 0) hide(node, ...walked, key);
      else hideNamed(child, rest, [...walked, key]);
    }
  };

  const hideAnnotations = (node: JsonObject, reveals: (key: string, value: string) => boolean): void => {
    const annotations = dig(node, 'metadata', 'annotations');
    if (!isJsonObject(annotations)) return;
    for (const [key, value] of Object.entries(annotations)) {
      if (typeof value !== 'string' || isMark(key) || !reveals(key, value)) continue;
      hide(annotations, 'metadata', 'annotations', key);
    }
  };

  const hideSecret = (secret: JsonObject): void => {
    const values = valuesOfSecret(secret);
    hideAnnotations(
      secret,
      (key, text) => isCopyingAnnotation(key) || values.some((each) => text.includes(each)),
    );
    for (const field of ['data', 'stringData']) hideNamed(secret, [field, '*'], []);
  };

  const hideVariables = (field: string, env: Container): void => {
    for (const key of Object.keys(env)) {
      const item = (env as JsonObject)[key];
      if (!isJsonObject(item)) {
        if (isSecretVariable(Array.isArray(env) ? String(item).split('=')[0] : key, item))
          hide(env, field, key);
      } else if (isSecretVariable(digText(item, 'name') ?? key, item.value)) {
        hide(item, field, key, 'value');
      }
    }
  };

  /** An earlier manifest in an annotation can hold values that the object itself no longer has. */
  const holdsSecretManifest = (text: string): boolean => {
    const manifest = text.trimStart().startsWith('{') ? parseJson(text) : undefined;
    return isJsonObject(manifest) && redact(manifest, namedPaths, depth + trail.length + 3).length > 0;
  };

  const visit = (node: Container): void => {
    if (isJsonObject(node)) {
      if (isSecretManifest(node)) hideSecret(node);
      if (node.metadata !== undefined) hideAnnotations(node, (_key, text) => holdsSecretManifest(text));
    }
    for (const key of Object.keys(node)) {
      const child = (node as JsonObject)[key];
      if (typeof child !== 'object' || child === null) continue;
      if (depth + trail.length >= MAX_BODY_DEPTH) {
        hide(node, key);
        continue;
      }
      if (isEnvField(key)) hideVariables(key, child);
      trail.push(key);
      visit(child);
      trail.pop();
    }
  };

  for (const path of namedPaths) hideNamed(object, path, []);
  visit(object);
  if (pointers.size > 0) hideAnnotations(object, isCopyingAnnotation);
  return [...pointers].sort();
}
