import { isOwnedByTool } from '../conventions/read-marks.ts';
import { dig, digText, isJsonObject, type Json, type JsonObject } from '../json/json.ts';
import { REDACTED } from '../secrets/secret-values.ts';
import { matchesPattern } from '../text/pattern.ts';
import { MARKS } from './marks.ts';

const ENVELOPE = ['apiVersion', 'kind', 'metadata', 'status'];

/** The top-level fields that a copy takes whole from its source. */
export function contentFieldsOf(object: JsonObject): string[] {
  return Object.keys(object)
    .filter((field) => !ENVELOPE.includes(field))
    .sort();
}

export function agreesToCopy(source: Json | undefined, namespace: string): boolean {
  const patterns = digText(source, 'metadata', 'annotations', MARKS.cloneTo)?.split(',') ?? [];
  return patterns.some((pattern) => matchesPattern(pattern.trim().toLowerCase(), namespace));
}

/** A copy has none of its source's owners, and none of the marks by which a tool would take it for its own. */
export function copyInto(source: JsonObject, namespace: string): JsonObject {
  const { status: _, ...rest } = source;
  const marks = ['labels', 'annotations'].flatMap((field) => {
    const all = dig(source, 'metadata', field);
    const copied = Object.entries(isJsonObject(all) ? all : {}).filter(
      ([key, value]) => !isOwnedByTool(key) && !String(value).includes(REDACTED),
    );
    return copied.length > 0 ? [[field, Object.fromEntries(copied)]] : [];
  });
  return {
    ...rest,
    metadata: { namespace, name: digText(source, 'metadata', 'name'), ...Object.fromEntries(marks) },
  };
}
