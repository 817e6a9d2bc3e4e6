import { canonicalJson } from '../json/canonical-json.ts';
import { dig, digList, isJsonObject, type Json, type JsonObject, nestsDeeperThan } from '../json/json.ts';
import { parseJson } from '../json/parse-json.ts';

/** The name under which Sexton's own writes appear in `managedFields`. */
export const FIELD_MANAGER = 'sexton';

/** The items of a real list all have the same key fields. Each other set of them would cost one more pass. */
const MAX_KEY_SHAPES = 8;

export function managerEntriesOf(object: Json | undefined): JsonObject[] {
  return digList(object, 'metadata', 'managedFields').filter(isJsonObject);
}

export function hasController(object: Json | undefined): boolean {
  return digList(object, 'metadata', 'ownerReferences').some((owner) => dig(owner, 'controller') === true);
}

/**
 * Cuts each manager's field set, in place, down to what a restore needs. It needs none for a status, or for an object
 * that a controller makes. A set can quote the items of a list, so it keeps only those that the object still shows.
 */
export function trimFieldSets(object: JsonObject): void {
  const isControlled = hasController(object);
  for (const entry of managerEntriesOf(object)) {
    if (entry.fieldsV1 === undefined) continue;
    const kept =
      isControlled || entry.subresource === 'status' ? undefined : fieldSetWithin(entry.fieldsV1, object);
    if (kept) entry.fieldsV1 = kept;
    else delete entry.fieldsV1;
  }
}

/** The part of a field set that names something in a value. Undefined if none does. */
export function fieldSetWithin(fieldSet: Json | undefined, value: Json): JsonObject | undefined {
  if (!isJsonObject(fieldSet)) return undefined;
  const find = Array.isArray(value) ? itemFinder(value) : (key: string) => fieldAt(value, key);
  const members = Object.entries(fieldSet).flatMap(([key, inner]): [string, Json][] => {
    const child = key === '.' ? value : find(key);
    if (child === undefined || !isJsonObject(inner)) return [];
    const kept = key === '.' || Object.keys(inner).length === 0 ? {} : fieldSetWithin(inner, child);
    return kept ? [[key, kept]] : [];
  });
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

/** Whether some manager set a field, as opposed to the server filling it in. The path has keys such as `f:spec`. */
export function isManagedField(object: Json, ...path: readonly string[]): boolean {
  return managerEntriesOf(object).some(({ fieldsV1 }) => dig(fieldsV1, ...path) !== undefined);
}

function fieldAt(value: Json, key: string): Json | undefined {
  return key.startsWith('f:') ? dig(value, key.slice(2)) : undefined;
}

/** An item is named by its index (`i:0`), its value (`v:"a"`), or some of its fields (`k:{"port":80}`). */
function itemFinder(list: readonly Json[]): (key: string) => Json | undefined {
  const indexes = new Map<string, Map<string, Json>>();
  return (key) => {
    const name = parseJson(key.slice(2));
    if (key.startsWith('i:')) return list[Number(name)];
    const fields = key.startsWith('k:') && isJsonObject(name) ? Object.keys(name).sort() : null;
    if (name === undefined || !(fields || key.startsWith('v:')) || nestsDeeperThan(name, 2)) return undefined;
    const nameOf = (item: Json): string =>
      canonicalJson(fields ? fields.map((field) => dig(item, field) ?? null) : item);
    const shape = JSON.stringify(fields);
    if (!indexes.has(shape) && indexes.size < MAX_KEY_SHAPES)
      indexes.set(shape, new Map(list.map((item) => [nameOf(item), item])));
    return indexes.get(shape)?.get(nameOf(name));
  };
}
