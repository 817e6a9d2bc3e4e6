import { canonicalJson } from '../json/canonical-json.ts';
import { digestOf } from '../json/digest.ts';
import { dig, isJsonObject, type Json, type JsonObject, pointerTo } from '../json/json.ts';

/** One step of a JSON Patch (RFC 6902). */
export interface Operation {
  readonly op: 'add' | 'replace' | 'remove' | 'test';
  readonly path: string;
  readonly value?: Json;
}

/** An operation, and what it would overwrite. */
export interface Difference extends Operation {
  readonly found?: Json | undefined;
}

/** Lists to which others add items, and the fields that can tell their items apart. Any other is Sexton's whole. */
const KEYED_LISTS: Readonly<Record<string, readonly string[]>> = {
  containers: ['name'],
  initContainers: ['name'],
  env: ['name'],
  volumes: ['name'],
  volumeMounts: ['mountPath'],
  ports: ['containerPort', 'port'],
  imagePullSecrets: ['name'],
  secrets: ['name'],
  tolerations: ['key'],
  ownerReferences: ['uid'],
  finalizers: [''],
};

/** Maps to which others add keys. One that leaves a template loses Sexton's keys, and any other goes whole. */
const SHARED_MAPS = ['labels', 'annotations', 'data', 'binaryData', 'spec'];

/**
 * What must change for an object to have every field of `wanted`, and none that only `earlier`
 * manifests set. What neither mentions, be it a default or another manager's, is left alone.
 */
export function driftOf(wanted: JsonObject, earlier: readonly Json[], live: JsonObject): Difference[] {
  return inMap('', wanted, earlier, live);
}

/**
 * The API server keeps some values in its own way: "0.5" CPUs as "500m", `false` not at all. So
 * the differences that remain in its reply to a write are remembered, by this, and are not drift.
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
    if (isJsonObject(found) && (isJsonObject(value) || (value === undefined && SHARED_MAPS.includes(key))))
      return inMap(path, value ?? {}, before, found);
    const itemKey = keyOfItems(key, [value ?? [], ...before], found);
    if (itemKey !== undefined)
      return inList(path, itemKey, (value ?? []) as Json[], before.flat(), found as Json[]);
    if (value === undefined) return [{ op: 'remove', path, found }];
    return covers(found, value, before) ? [] : [{ op: 'replace', path, value, found }];
  });
}

/** Changes come first, and then removals from the end, so that no operation moves another's index. */
function inList(path: string, key: string, wanted: Json[], earlier: Json[], live: Json[]): Difference[] {
  const among = (items: readonly Json[], item: Json): Json[] =>
    items.filter((each) => idOf(each, key) === idOf(item, key));
  const changes = live.flatMap((found, index) => {
    const [value] = among(wanted, found);
    return isJsonObject(value) && isJsonObject(found)
      ? inMap(pointerTo(path, index), value, among(earlier, found), found)
      : [];
  });
  const removals = live.flatMap((found, index): Difference[] =>
    among(earlier, found).length > 0 && among(wanted, found).length === 0
      ? [{ op: 'remove', path: pointerTo(path, index), found }]
      : [],
  );
  const additions = wanted.flatMap((value, index): Difference[] =>
    among(live, value).length > 0 ? [] : [{ op: 'add', path: pointerTo(path, index), value }],
  );
  return [...changes, ...removals.reverse(), ...additions];
}

function idOf(item: Json, key: string): Json | undefined {
  return key === '' ? item : dig(item, key);
}

/** The field by which these lists can be merged: one that each of Sexton's items has, and none shares. */
function keyOfItems(field: string, own: readonly Json[], live: Json): string | undefined {
  if (!Object.hasOwn(KEYED_LISTS, field) || !Array.isArray(live)) return undefined;
  return KEYED_LISTS[field]?.find((key) =>
    own.every((list) => {
      const ids = Array.isArray(list) ? list.map((item) => idOf(item, key)) : [undefined];
      return ids.every(
        (id, index) => id !== undefined && typeof id !== 'object' && ids.indexOf(id) === index,
      );
    }),
  );
}

/** Whether a value is what Sexton wants, but for fields that it never set. */
function covers(
  found: Json | undefined,
  value: Json | undefined,
  earlier: readonly (Json | undefined)[],
): boolean {
  if (Array.isArray(value)) {
    const at = (index: number): (Json | undefined)[] =>
      earlier.map((each) => (Array.isArray(each) ? each[index] : undefined));
    return (
      Array.isArray(found) &&
      found.length === value.length &&
      value.every((item, index) => covers(found[index], item, at(index)))
    );
  }
  if (!isJsonObject(value)) return found === value;
  const keys = [value, ...earlier].flatMap((each) => (isJsonObject(each) ? Object.keys(each) : []));
  return (
    isJsonObject(found) &&
    keys.every((key) =>
      covers(
        dig(found, key),
        dig(value, key),
        earlier.map((each) => dig(each, key)),
      ),
    )
  );
}
