import {
  addressOf,
  dig,
  digList,
  nestsDeeperThan,
  type ObjectName,
  type Observation,
  type OpenedValues,
  parseJson,
  stringifyJson,
} from '@sexton/model';

/** A ciphertext is as long as its plaintext, so that is padded to hide the length of a password. */
const BLOCK_BYTES = 512;
/** What is nested deeper than this cannot be written as JSON. */
const MAX_DEPTH = 1000;

/** Undefined if nothing was redacted, or not all of it could be kept. It names its object, so that it is of no use for another. */
export function toPlaintext({ facts, originals }: Observation): string | undefined {
  // The pointers are in order, so a value comes before any that lies within it.
  const values = facts.redacted.map((pointer) => [pointer, originals?.get(pointer)]);
  const isWhole = values.every(([, value]) => value !== undefined && !nestsDeeperThan(value, MAX_DEPTH));
  if (values.length === 0 || !isWhole) return undefined;
  const text = stringifyJson({ object: addressOf(facts), values });
  return text + ' '.repeat(BLOCK_BYTES - (Buffer.byteLength(text) % BLOCK_BYTES));
}

/** Undefined if they are another object's. */
export function fromPlaintext(text: string, object: ObjectName): OpenedValues | undefined {
  const json = parseJson(text);
  if (dig(json, 'object') !== addressOf(object)) return undefined;
  return digList(json, 'values').flatMap((pair) =>
    Array.isArray(pair) && pair[1] !== undefined ? [[String(pair[0]), pair[1]] as const] : [],
  );
}
