/** JSON as Kubernetes means it: integers are 64 bits wide, so those past 2^53 are bigints. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of own keys, or undefined. Keys such as `constructor` are plain data. */
export function dig(value: Json | undefined, ...path: readonly string[]): Json | undefined {
  let node = value;
  for (const key of path) {
    if (!isJsonObject(node) || !Object.hasOwn(node, key)) return undefined;
    node = node[key];
  }
  return node;
}

export function digText(value: Json | undefined, ...path: readonly string[]): string | undefined {
  const found = dig(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

/** The list at a path. Anything else there counts as an empty one. */
export function digList(value: Json | undefined, ...path: readonly string[]): Json[] {
  const found = dig(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** Extends a JSON Pointer (RFC 6901) by one key. */
export function pointerTo(parent: string, key: string | number): string {
  return `${parent}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

/** The keys of a JSON Pointer. */
export function parsePointer(pointer: string): string[] {
  const [, ...keys] = pointer.split('/');
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The object or list that holds what is at a path of keys and indexes, if anything is there. */
export function holderOf(
  value: Json | undefined,
  [key = '', ...rest]: readonly string[],
): JsonObject | undefined {
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
  return rest.length > 0 ? holderOf((value as JsonObject)[key], rest) : (value as JsonObject);
}

/** Replaces what is at each pointer, in order, wherever there is something to replace. */
export function replaceAt(
  object: JsonObject,
  values: Iterable<readonly [pointer: string, value: Json]>,
): void {
  for (const [pointer, value] of values) {
    const path = parsePointer(pointer);
    const holder = holderOf(object, path);
    if (holder) holder[path.at(-1) ?? ''] = value;
  }
}

/** It looks no further down than `levels`, so it is safe on a value of any depth. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(item, levels - 1));
}

/** One step of a JSON Patch (RFC 6902). */
export interface Operation {
  readonly op: 'add' | 'replace' | 'remove' | 'move' | 'test';
  readonly path: string;
  readonly from?: string;
  readonly value?: Json;
}
