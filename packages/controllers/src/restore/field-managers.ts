import {
  FIELD_MANAGER,
  fieldSetWithin,
  type JsonObject,
  MARKS,
  managerEntriesOf,
  type Operation,
  sameJson,
} from '@sexton/model';

const OWN_FIELDS = { 'f:metadata': { 'f:annotations': { [`f:${MARKS.creation}`]: {} } } };

const keyOf = ({ manager, operation, subresource = '' }: JsonObject): string =>
  JSON.stringify([manager, operation, subresource]);
const isOwn = (entry: JsonObject): boolean =>
  keyOf(entry) === keyOf({ manager: FIELD_MANAGER, operation: 'Update' });

/** The entries of an object's managedFields, as far as the log has their field sets and those name parts of its manifest. */
export function managersWithin(body: JsonObject, manifest: JsonObject): JsonObject[] {
  return managerEntriesOf(body).flatMap((entry) => {
    const fieldsV1 = fieldSetWithin(entry.fieldsV1, manifest);
    return fieldsV1 ? { ...entry, fieldsV1 } : [];
  });
}

/** The manager in whose name creating an object gives it all its fields back, with no patch. A create cannot count as an apply. */
export function soleManagerIn(recorded: readonly JsonObject[]): string | undefined {
  const [only, ...others] = recorded;
  return only?.operation === 'Update' &&
    !only.subresource &&
    others.length === 0 &&
    typeof only.manager === 'string'
    ? only.manager
    : undefined;
}

/**
 * The API server makes Sexton the manager of every field that it writes, and the next server-side apply would conflict with
 * that. This gives the fields back. One whose manager is not on record is left with none, which conflicts with nobody.
 */
export function handBack(live: JsonObject, recorded: readonly JsonObject[]): Operation[] {
  const entries = managerEntriesOf(live);
  const index = entries.findIndex(isOwn);
  const own = entries[index];
  const kept = fieldSetWithin(OWN_FIELDS, live);
  const wasAllOwn = recorded.length > 0 && recorded.every(isOwn);
  if (!own || sameJson(own.fieldsV1, kept) || wasAllOwn) return [];
  const present = new Set(entries.map(keyOf));
  const path = '/metadata/managedFields';
  return [
    // With no entry at all, the API server would give every field to a manager of its own at the next apply.
    kept
      ? { op: 'replace', path: `${path}/${index}/fieldsV1`, value: kept }
      : { op: 'remove', path: `${path}/${index}` },
    ...recorded
      .filter((entry) => !present.has(keyOf(entry)))
      .map((value): Operation => ({ op: 'add', path: `${path}/-`, value })),
  ];
}
