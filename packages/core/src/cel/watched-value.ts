import { type Json, type JsonObject, pointerTo } from '../json/json.ts';

export type CelInput = null | boolean | number | bigint | string | CelInput[] | Map<string, CelInput>;

/**
 * An object in the form that CEL takes, which calls `onRead` whenever an expression looks at a
 * redacted path. Integers become bigints, or `replicas + 1` would be a type error.
 */
export function toWatchedValue(
  object: JsonObject,
  redacted: readonly string[],
  onRead: (pointer: string) => void,
): CelInput {
  const hidden = new Set(redacted);

  const convert = (value: Json, pointer: string): CelInput => {
    if (hidden.has(pointer)) onRead(pointer);
    if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => convert(item, pointerTo(pointer, index)));
    return new LazyMap(value, (key) => convert(value[key] ?? null, pointerTo(pointer, key)));
  };
  return convert(object, '');
}

/** A map whose keys are free to list, and whose values are made only when they are looked at. */
class LazyMap extends Map<string, CelInput> {
  readonly #valueOf: (key: string) => CelInput;

  constructor(source: JsonObject, valueAt: (key: string) => CelInput) {
    super(Object.keys(source).map((key) => [key, null]));
    this.#valueOf = valueAt;
  }

  override get(key: string): CelInput | undefined {
    return this.has(key) ? this.#valueOf(key) : undefined;
  }

  override entries(): MapIterator<[string, CelInput]> {
    return this.#whole().entries();
  }

  override values(): MapIterator<CelInput> {
    return this.#whole().values();
  }

  override forEach(visit: (value: CelInput, key: string, map: Map<string, CelInput>) => void): void {
    this.#whole().forEach(visit);
  }

  override [Symbol.iterator](): MapIterator<[string, CelInput]> {
    return this.entries();
  }

  #whole(): Map<string, CelInput> {
    return new Map([...this.keys()].map((key) => [key, this.#valueOf(key)]));
  }
}
