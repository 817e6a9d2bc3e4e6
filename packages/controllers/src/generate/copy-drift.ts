import { contentFieldsOf, digestOf, digText, type Json, type JsonObject, pointerTo } from '@sexton/model';
import { type Difference, driftOf } from './drift.ts';

/* The log cannot show whether a copy's secret values are its source's. So a copy goes by versions, and not by content. */

/** A copy is in place while it is at the very version that Sexton wrote for this aim. */
export function signatureOfCopy(aim: string, copy: Json | undefined): string {
  return digestOf(`${aim}/${digText(copy, 'metadata', 'resourceVersion')}`);
}

/** Writes all of the content again. If nothing has changed, the API server does nothing. */
export function driftOfCopy(wanted: JsonObject, earlier: readonly Json[], live: JsonObject): Difference[] {
  const metadataOf = (object: Json): JsonObject => ({ metadata: Object(object).metadata });
  const fields = contentFieldsOf(wanted);
  return [
    ...driftOf(metadataOf(wanted), earlier.map(metadataOf), live),
    ...fields.map(
      (field): Difference => ({ op: 'add', path: pointerTo('', field), value: wanted[field] ?? null }),
    ),
    ...contentFieldsOf(live)
      .filter((field) => !fields.includes(field))
      .map((field): Difference => ({ op: 'remove', path: pointerTo('', field) })),
  ];
}
