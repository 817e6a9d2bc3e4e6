import { type Json, type JsonObject, pointerTo } from '../json/json.ts';
import { spendOnWork } from './budget.ts';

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
  spendOnWork(redacted.length);
  const hidden = new Set(redacted);

  const convert = (value: Json, parent: string, key: string | number): CelInput => {
    const pointer = hidden.size > 0 ? pointerTo(parent, key) : '';
    spendOnWork(1 + pointer.length / 64);
    if (hidden.has(pointer)) onRead(pointer);
    if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => convert(item, pointer, index));
    return new LazyMap(value, (field) => convert(value[field] ?? null, pointer, field));
  };
  if (hidden.has('')) onRead('');
  return new LazyMap(object, (field) => convert(object[field] ?? null, '', field));
}

/** A map whose values are made only when they are looked at, and then only once. Listing its keys reads none. */
class LazyMap extends Map<string, CelInput> {
  readonly #source: JsonObject;
  readonly #valueAt: (key: string) => CelInput;
  #keys: string[] | undefined;

  constructor(source: JsonObject, valueAt: (key: string) => CelInput) {
    super();
    this.#source = source;
    this.#valueAt = valueAt;
  }

  override get size(): number {
    return this.#listKeys().length;
  }

  override has(key: string): boolean {
    return typeof key === 'string' && Object.hasOwn(this.#source, key);
  }

  override get(key: string): CelInput | undefined {
    if (!this.has(key)) return undefined;
    if (!super.has(key)) super.set(key, this.#valueAt(key));
    return super.get(key);
  }

  override keys(): MapIterator<string> {
    spendOnWork(this.size / 4);
    return this.#listKeys().values();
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

  #listKeys(): string[] {
    if (!this.#keys) {
      this.#keys = Object.keys(this.#source);
      spendOnWork(this.#keys.length);
    }
    return this.#keys;
  }

  /** Whoever goes through every value is about to compare or print it, and so pays for its size. */
  #whole(): Map<string, CelInput> {
    const whole = new Map<string, CelInput>();
    for (const key of this.#listKeys()) {
      const value = this.get(key) ?? null;
      spendOnWork(3 + sizeOf(key) + sizeOf(value));
      whole.set(key, value);
    }
    return whole;
  }
}

/** A map within it charges for itself, if it is gone through in its turn. */
function sizeOf(value: CelInput): number {
  if (typeof value === 'string') return 1 + value.length / 64;
  return Array.isArray(value) ? value.reduce<number>((sum, item) => sum + sizeOf(item), 1) : 1;
}
