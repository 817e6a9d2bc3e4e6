import { isMark } from '../conventions/read-marks.ts';
import { type Json, type JsonObject, pointerTo } from '../json/json.ts';
import { REDACTED } from './secret-values.ts';

export type Container = JsonObject | Json[];
export type Path = readonly string[];

/** Many values under one long key would otherwise give pointers many times the size of the object. */
const MAX_POINTERS_LENGTH = 1_000_000;

/** A walk through one object that replaces values, and notes where. */
export class Redaction {
  /** The keys from the object down to the node that is being looked at. */
  readonly trail: string[] = [];
  /** What stood at each pointer before it was replaced. */
  readonly originals = new Map<string, Json>();
  /** The top-level fields in which more was replaced than there is room to note. */
  readonly overfull = new Set<string>();
  #pointersLength = 0;

  /** `node` is the one at the end of the trail. */
  hide(node: Container, key: string, replacement = REDACTED): void {
    const original = (node as JsonObject)[key] ?? null;
    (node as JsonObject)[key] = replacement;
    const [field = key] = this.trail;
    if (this.#pointersLength > MAX_POINTERS_LENGTH && field !== 'metadata') {
      this.overfull.add(field);
      return;
    }
    const pointer = [...this.trail, key].reduce(pointerTo, '');
    this.#pointersLength += pointer.length;
    if (!this.originals.has(pointer)) this.originals.set(pointer, original);
  }

  /** Hides what is at a path below `node`, where `*` is any key or index. */
  hideMatches(node: Json | undefined, [step, ...rest]: Path, isSpared = isMark): void {
    if (typeof node !== 'object' || node === null) return;
    for (const [key, child] of Object.entries(node)) {
      if ((step !== '*' && step !== key) || isSpared(key)) continue;
      if (rest.length === 0) this.hide(node, key);
      else this.within([key], () => this.hideMatches(child, rest, isSpared));
    }
  }

  within(keys: Path, look: () => void): void {
    this.trail.push(...keys);
    look();
    this.trail.length -= keys.length;
  }

  /** The pointers of all that was replaced in the object, in order. */
  finish(object: JsonObject): string[] {
    for (const field of this.overfull) object[field] = REDACTED;
    const wholes = new Set([...this.overfull].map((field) => pointerTo('', field)));
    const parts = [...this.originals.keys()].filter(
      (pointer) => !wholes.has(pointer.split('/', 2).join('/')),
    );
    return [...wholes, ...parts].sort();
  }
}
