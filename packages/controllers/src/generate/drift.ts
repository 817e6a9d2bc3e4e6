import {
  canonicalJson,
  dig,
  digestOf,
  isJsonObject,
  type Json,
  type JsonObject,
  type Operation,
  pointerTo,
  sameJson,
} from '@sexton/model';

/** An operation, and what it would overwrite. */
export interface Difference extends Operation {
  readonly found?: Json | undefined;
}

/**
 * Lists to which others add items, and the sets of fields that can tell their items apart. An item
 * must have the first field of a set. Sexton owns any other list entirely.
 */
const KEYED_LISTS: Readonly<Record<string, readonly ItemKey[]>> = {
  containers: [['name']],
  initContainers: [['name']],
  env: [['name']],
  volumes: [['name']],
  volumeMounts: [['mountPath']],
  ports: [['name'], ['containerPort', 'protocol']],
  imagePullSecrets: [['name']],
  secrets: [['name']],
  tolerations: [['key', 'effect']],
  webhooks: [['name']],
  ownerReferences: [['uid']],
  finalizers: [[]],
  '/status/conditions': [['type']],
};

/** With no fields, an item is its own key. */
type ItemKey = readonly string[];

/** One more key changes what a selector means, so Sexton owns a selector entirely. */
const SELECTOR = /^selector$|Selector$/;

/** Maps to which others add keys. If a template drops one, only Sexton's keys are removed. Any other map is removed whole. */
const SHARED_MAPS = ['labels', 'annotations', 'data', 'binaryData', 'spec'];

/**
 * What must change for an object to have every field of `wanted`, and none that only `earlier`
 * manifests set. What neither mentions, be it a default or another manager's, is left alone.
 */
export function driftOf(wanted: JsonObject, earlier: readonly Json[], live: JsonObject): Difference[] {
  return inMap('', wanted, earlier, live);
}

/**
 * The API server normalises some values: "0.5" CPUs becomes "500m", `false` is dropped, and list items get defaults.
 * So the differences that remain in its reply to a write are recorded under this signature, and do not count as drift.
 */
export function signatureOf(digest: string, differences: readonly Difference[]): string {
  return digestOf(canonicalJson([digest, differences]));
}

function inMap(parent: string, wanted: JsonObject, earlier: readonly Json[], live: JsonObject): Difference[] {
  const keys = new Set([wanted, ...earlier].flatMap((each) => (isJsonObject(each) ? Object.keys(each) : [])));
  return [...keys].sort().flatMap((key): Difference[] => {
    const [path, value, found] = [pointerTo(parent, key), dig(wanted, key), dig(live, key)];
    const before = earlier.map((each) => dig(each, key)).filter((each) => each !== undefined);
    if (found === undefined) return value === undefined ? [] : [{ op: 'add', path, value }];
    const isMerged =
      value === undefined ? SHARED_MAPS.includes(key) : isJsonObject(value) && !SELECTOR.test(key);
    if (isMerged && isJsonObject(found)) return inMap(path, (value ?? {}) as JsonObject, before, found);
    const itemKey =
      Array.isArray(found) &&
      keyOfItems(path === '/status/conditions' ? path : key, [value ?? [], ...before]);
    if (itemKey) return inList(path, itemKey, (value ?? []) as Json[], before.flat(), found as Json[]);
    if (value === undefined) return [{ op: 'remove', path, found }];
    return sameJson(found, value) ? [] : [{ op: 'replace', path, value, found }];
  });
}

/** Sexton's items are changed, removed, and then put in their order among the others'. `ids` follows the list through that. */
function inList(path: string, key: ItemKey, wanted: Json[], earlier: Json[], live: Json[]): Difference[] {
  const idsOf = (items: readonly Json[]): (string | undefined)[] => items.map((item) => idOf(item, key));
  const [ids, wantedIds, earlierIds] = [idsOf(live), idsOf(wanted), idsOf(earlier)];
  const at = (index: number): string => pointerTo(path, index);

  const differences = wanted.flatMap((value, place) => {
    const index = ids.indexOf(wantedIds[place]);
    const before = earlier.filter((_, each) => earlierIds[each] === wantedIds[place]);
    const found = live[index];
    return isJsonObject(value) && isJsonObject(found) ? inMap(at(index), value, before, found) : [];
  });
  for (const id of new Set(earlierIds.filter((each) => !wantedIds.includes(each) && ids.includes(each)))) {
    differences.push({ op: 'remove', path: at(ids.indexOf(id)) });
    ids.splice(ids.indexOf(id), 1);
  }
  let previous = -1;
  for (const [place, id] of wantedIds.entries()) {
    const index = ids.indexOf(id);
    // Of two items with one key, neither is moved: it is not clear which is Sexton's.
    if (index > previous || index !== ids.lastIndexOf(id)) {
      previous = index === ids.lastIndexOf(id) ? index : previous;
      continue;
    }
    if (index < 0) previous += 1;
    else ids.splice(index, 1);
    ids.splice(previous, 0, id);
    differences.push(
      index < 0
        ? { op: 'add', path: at(previous), value: wanted[place] ?? null }
        : { op: 'move', path: at(previous), from: at(index) },
    );
  }
  return differences;
}

function idOf(item: Json, key: ItemKey): string | undefined {
  if (key.length === 0) return typeof item === 'string' ? item : undefined;
  const values = key.map((field) => dig(item, field) ?? (field === 'protocol' ? 'TCP' : null));
  return values[0] === null || values.some((each) => each !== null && typeof each === 'object')
    ? undefined
    : canonicalJson(values);
}

/** The fields by which these lists of Sexton's can be merged: each item has them, and no two alike. */
function keyOfItems(field: string, own: readonly Json[]): ItemKey | undefined {
  return (Object.hasOwn(KEYED_LISTS, field) ? KEYED_LISTS[field] : [])?.find((key) =>
    own.every((list) => {
      const ids = Array.isArray(list) ? list.map((item) => idOf(item, key)) : [undefined];
      return !ids.includes(undefined) && new Set(ids).size === ids.length;
    }),
  );
}

/** The request that would correct some differences. */
export function patchFor(differences: readonly Difference[]): Operation[] {
  return differences.map(({ found: _, ...operation }) => operation);
}

export function digestOfPatch(differences: readonly Difference[]): string {
  return digestOf(canonicalJson(patchFor(differences)));
}
