import { z } from 'zod';
import { canonicalJson } from '../json/canonical-json.ts';
import { digestOf } from '../json/digest.ts';
import { dig, digList, digText, isJsonObject, type Json, type JsonObject } from '../json/json.ts';
import { apiVersionOf, type KindInfo, kindOf, splitKind } from '../kinds/kind.ts';
import { type References, referencesOf } from '../references/references.ts';
import { instant, parseInstant } from '../time/instant.ts';
import { addressOf, boundedKey, identity, STAND_IN, target } from './identity.ts';
import { implicitOwnerOf } from './implicit-owners.ts';
import { protectionMarks, protectionMarksOf } from './protection.ts';
import { takeOutSecrets } from './redact.ts';
import { pathsFor, type RedactedField } from './redacted-field.ts';

export const ownerRef = z.object({
  kind: z.string(),
  name: z.string(),
  uid: z.string(),
  controller: z.boolean(),
});

/** What the fold needs to know about one version of an object, so that it never parses a body. */
export const objectFacts = target.extend({
  createdAt: instant.nullable(),
  terminating: z.boolean(),
  finalizers: z.array(z.string()),
  owners: z.array(ownerRef),
  /** The uid or the address of an object that takes it along, though it is not among `owners`. */
  implicitOwner: z.string().nullable(),
  ...protectionMarks.shape,
  redacted: z.array(z.string()),
});
export type ObjectFacts = z.infer<typeof objectFacts>;

/** An object as a blast radius needs it. */
export const member = identity.extend({
  ...protectionMarks.shape,
  ownerUids: z.array(z.string()),
  implicitOwner: objectFacts.shape.implicitOwner,
});
export type Member = z.infer<typeof member>;

/** Sealed values once they are opened: each with its pointer, and each after any value that it lies within. */
export type OpenedValues = readonly (readonly [pointer: string, value: Json])[];

export interface Observation {
  readonly facts: ObjectFacts;
  readonly body: string;
  readonly references: References;
  /** The values that were redacted, by pointer. They leave the process only sealed. */
  readonly originals?: ReadonlyMap<string, Json>;
  /** Those values, encrypted to some public keys. */
  readonly sealed?: { readonly recipients: readonly string[]; readonly ciphertext: string };
}

/**
 * Makes an object from the API server fit to record, and alters it in doing so. A list, a watch
 * and a read give the same result for the same version. Null if the object has no identity.
 */
export function toObservation(
  info: KindInfo,
  object: JsonObject,
  redactedFields: readonly RedactedField[],
): Observation | null {
  const { metadata } = object;
  const [uid, name, resourceVersion] = ['uid', 'name', 'resourceVersion'].map((key) =>
    digText(metadata, key),
  );
  if (!uid || !name || !resourceVersion) return null;

  // The items of a built-in list have neither of these.
  object.apiVersion = apiVersionOf(info);
  object.kind = splitKind(info.kind).name;

  const facts: Omit<ObjectFacts, 'redacted'> = {
    kind: info.kind,
    namespace: digText(metadata, 'namespace') ?? '',
    name,
    uid,
    resourceVersion,
    createdAt: parseInstant(digText(metadata, 'creationTimestamp')),
    terminating: digText(metadata, 'deletionTimestamp') !== undefined,
    finalizers: digList(metadata, 'finalizers').map(String),
    owners: digList(metadata, 'ownerReferences').map(toOwnerRef),
    implicitOwner: implicitOwnerOf(info.kind, object),
    ...protectionMarksOf(info.kind, object),
  };
  const { pointers, originals } = takeOutSecrets(object, pathsFor(info.kind, redactedFields));
  return {
    facts: Object.assign(facts, { redacted: pointers }),
    body: canonicalJson(object),
    references: referencesOf(facts, object),
    originals,
  };
}

/**
 * Like `toObservation`, for a caller that must not miss any object. An aggregated API can serve an object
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
  const observation = toObservation(info, object, redactedFields);
  for (const field of missing) delete metadata[field];
  if (!observation) return null;
  const { facts } = observation;
  const body = canonicalJson(object);
  const standIn = (field: 'uid' | 'resourceVersion', from: string): string =>
    missing.includes(field) ? STAND_IN + digestOf(from) : facts[field];
  const uid = standIn('uid', `${addressOf(facts)} ${facts.createdAt}`);
  return {
    ...observation,
    facts: { ...facts, uid, resourceVersion: standIn('resourceVersion', body) },
    body,
  };
}

function toOwnerRef(reference: Json): z.infer<typeof ownerRef> {
  return {
    kind: kindOf(digText(reference, 'apiVersion') ?? '', digText(reference, 'kind') ?? ''),
    name: digText(reference, 'name') ?? '',
    uid: boundedKey(digText(reference, 'uid') ?? ''),
    controller: dig(reference, 'controller') === true,
  };
}
