import { canonicalJson } from '../json/canonical-json.ts';
import { digestOf } from '../json/digest.ts';
import { digText, isJsonObject, type JsonObject } from '../json/json.ts';
import type { KindInfo } from '../kinds/kind-info.ts';
import { addressOf, STAND_IN } from './identity.ts';
import { type Observation, toObservation } from './observation.ts';
import type { RedactedField } from './redacted-field.ts';

/**
 * Like `toObservation`, for whoever has to know all that exists. An aggregated API can serve an object
 * with no uid or no version. Its facts then get stand-ins, and its body stays as it came. Null if it has no name.
 */
export function toObservationOfAny(
  info: KindInfo,
  object: JsonObject,
  redactedFields: readonly RedactedField[],
): Observation | null {
  const { metadata } = object;
  const missing = ['uid', 'resourceVersion'].filter((field) => !digText(metadata, field));
  if (missing.length === 0 || !isJsonObject(metadata)) return toObservation(info, object, redactedFields);

  for (const field of missing) metadata[field] = STAND_IN;
  const facts = toObservation(info, object, redactedFields)?.facts;
  for (const field of missing) delete metadata[field];
  if (!facts) return null;
  const body = canonicalJson(object);
  const standIn = (field: 'uid' | 'resourceVersion', from: string): string =>
    missing.includes(field) ? STAND_IN + digestOf(from) : facts[field];
  const uid = standIn('uid', `${addressOf(facts)} ${facts.createdAt}`);
  return { facts: { ...facts, uid, resourceVersion: standIn('resourceVersion', body) }, body };
}
