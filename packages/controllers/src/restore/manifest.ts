import {
  dig,
  digText,
  FINALIZER,
  holderOf,
  isCopyingAnnotation,
  isFlag,
  isJsonObject,
  type Json,
  type JsonObject,
  type Kind,
  MARKS,
  parsePointer,
} from '@sexton/model';
import { annotations, type Path } from './kind-restore.ts';
import { restoreOf } from './kinds.ts';

const OF_EVERY_KIND: readonly Path[] = [
  ['status'],
  ...[
    'uid',
    'resourceVersion',
    'generation',
    'creationTimestamp',
    'deletionTimestamp',
    'deletionGracePeriodSeconds',
    'managedFields',
    'selfLink',
  ].map((key) => ['metadata', key]),
  ...annotations(MARKS.creation),
];

/** These were put on it by its deletion, or concern only the object that was deleted. */
const SPENT_FINALIZERS = ['foregroundDeletion', 'orphan', FINALIZER];

/** A recorded body without what the server and its controllers set. It still has the placeholders of what was redacted. */
export function toManifest(kind: Kind, body: JsonObject): JsonObject {
  const manifest = structuredClone(body);
  removeAll(manifest, [...OF_EVERY_KIND, ...(restoreOf(kind).serverSet?.(body) ?? [])]);
  editList(manifest, 'finalizers', (finalizer) =>
    SPENT_FINALIZERS.includes(String(finalizer)) ? null : finalizer,
  );
  return manifest;
}

/** A manifest without the fields that were redacted, so that no placeholder goes back. */
export function withoutRedacted(manifest: JsonObject, redacted: readonly string[]): JsonObject {
  if (redacted.length === 0) return manifest;
  const copy = structuredClone(manifest);
  const hidden = [...new Set(redacted.flatMap((pointer) => withItsFlag(copy, pointer)))].map(parsePointer);
  // From the back, so that taking an item out of a list moves none that is yet to go.
  hidden.sort((a, b) => b.join('/').localeCompare(a.join('/'), 'en', { numeric: true }));
  removeAll(copy, hidden);
  return copy;
}

/** Whether an object is incomplete without a redacted value. A tool's copy of the object is made again. */
export function isNeededBack(pointer: string): boolean {
  const [field, section, key = ''] = parsePointer(pointer);
  return !(field === 'metadata' && section === 'annotations' && isCopyingAnnotation(key));
}

/** Points each ownerReference at the uid that `uidFor` gives, and drops it if there is none. The collector would take the object at once. */
export function relinkOwners(manifest: JsonObject, uidFor: (ownerUid: string) => string | undefined): void {
  editList(manifest, 'ownerReferences', (reference) => {
    const uid = uidFor(digText(reference, 'uid') ?? '');
    return uid !== undefined && isJsonObject(reference) ? { ...reference, uid } : null;
  });
}

/** A flag that stayed without its value would take the next argument for one. */
function withItsFlag(body: JsonObject, pointer: string): string[] {
  const path = parsePointer(pointer);
  const [list, index] = [holderOf(body, path) as Json | undefined, Number(path.at(-1))];
  const isValueOfFlag =
    Array.isArray(list) && isFlag(list[index - 1]) && !String(list[index]).startsWith('-');
  return isValueOfFlag ? [pointer, pointer.replace(/\d+$/, String(index - 1))] : [pointer];
}

function editList(manifest: JsonObject, key: string, edit: (item: Json) => Json): void {
  const { metadata } = manifest;
  if (!isJsonObject(metadata)) return;
  const items = [metadata[key] ?? []]
    .flat()
    .map(edit)
    .filter((item) => item !== null);
  if (items.length > 0) metadata[key] = items;
  else delete metadata[key];
}

function removeAll(manifest: JsonObject, paths: readonly Path[]): void {
  const remove = (path: Path): void => {
    const [holder, key = ''] = [holderOf(manifest, path), path.at(-1)];
    if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete holder?.[key];
  };
  for (const path of paths) remove(path);
  if (Object.keys(dig(manifest, 'metadata', 'annotations') ?? {}).length === 0)
    remove(['metadata', 'annotations']);
}
