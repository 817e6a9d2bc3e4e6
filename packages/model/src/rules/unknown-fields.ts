import { didYouMean } from '../text/suggest.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';

/** An error for each field of a mapping that is not one of these. */
export function* unknownFields(
  mapping: unknown,
  fields: readonly string[],
  path: FieldPath,
): Generator<FieldError> {
  for (const key of typeof mapping === 'object' && mapping !== null ? Object.keys(mapping) : []) {
    if (fields.includes(key)) continue;
    const hint = didYouMean(key, fields) || ` The fields here are ${fields.join(', ')}.`;
    yield { path: [...path, key], message: `Unknown field.${hint}` };
  }
}
