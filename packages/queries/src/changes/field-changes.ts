import {
  canonicalJson,
  clip,
  dig,
  digText,
  fieldSetWithin,
  isJsonObject,
  type Json,
  type JsonObject,
  managerEntriesOf,
  sameJson,
} from '@sexton/model';
import { z } from 'zod';

const MAX_VALUE_LENGTH = 200;
/** Whatever lies deeper counts as one value. */
const MAX_DEPTH = 20;
/** These change along with anything else. */
const BOOKKEEPING = ['metadata.resourceVersion', 'metadata.managedFields', 'metadata.generation'];

export const fieldChange = z.object({
  /** As in `spec.containers[0].image`, or `metadata.labels["app.kubernetes.io/name"]`. */
  path: z.string(),
  /** Each is JSON, and is cut short if it is long. It is null where the field was not there. */
  before: z.string().nullable(),
  after: z.string().nullable(),
  /** The field managers that may have made the change. Clients choose these names themselves. */
  managers: z.array(z.string()),
});
export type FieldChange = z.infer<typeof fieldChange>;

type Step = string | number;

interface Difference {
  readonly steps: readonly Step[];
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

/** The fields in which two versions of an object differ, in order of path. */
export function fieldChanges(before: Json, after: Json): FieldChange[] {
  const writers = entriesChanged(before, after);
  const show = (value: Json | undefined): string | null =>
    value === undefined ? null : clip(canonicalJson(value), MAX_VALUE_LENGTH);
  return [...differences({ steps: [], before, after })].map((each) => ({
    path: pathOf(each.steps),
    before: show(each.before),
    after: show(each.after),
    managers: managersOf(each, after, writers),
  }));
}

export function isOfStatus({ path }: Pick<FieldChange, 'path'>): boolean {
  return /^status(\.|\[|$)/.test(path);
}

/** The entries of `managedFields` that show a write between two versions. */
export function entriesChanged(before: Json | undefined, after: Json | undefined): JsonObject[] {
  // A manager's field set also changes when another takes one of its fields.
  const keyOf = ({ fieldsV1: _, ...entry }: JsonObject): string => canonicalJson(entry);
  const known = new Set(managerEntriesOf(before).map(keyOf));
  return managerEntriesOf(after).filter((entry) => !known.has(keyOf(entry)));
}

export function managerNames(entries: readonly JsonObject[]): string[] {
  return [...new Set(entries.flatMap((entry) => digText(entry, 'manager') ?? []))];
}

function* differences({ steps, before, after }: Difference): Generator<Difference> {
  if (steps.length === 2 && BOOKKEEPING.includes(steps.join('.'))) return;
  const pairs = steps.length < MAX_DEPTH ? partsOf(before, after) : undefined;
  if (!pairs && !sameJson(before ?? null, after ?? null)) yield { steps, before, after };
  for (const [step, before, after] of pairs ?? [])
    yield* differences({ steps: [...steps, step], before, after });
}

/** Pairs up the members of two values. Undefined if they are better compared whole. */
function partsOf(
  before: Json | undefined,
  after: Json | undefined,
): [Step, Json | undefined, Json | undefined][] | undefined {
  const [old, fresh] = [before ?? {}, after ?? {}];
  if (isJsonObject(old) && isJsonObject(fresh)) {
    const keys = [...new Set([...Object.keys(old), ...Object.keys(fresh)])].sort();
    return keys.length > 0 ? keys.map((key) => [key, dig(old, key), dig(fresh, key)]) : undefined;
  }
  if (!Array.isArray(old) || !Array.isArray(fresh)) return undefined;
  const [olds, freshes] = [indexesByName(old), indexesByName(fresh)];
  if (!olds || !freshes)
    return old.length === fresh.length ? fresh.map((item, index) => [index, old[index], item]) : undefined;
  // One item that is put in among containers or variables must not make all that follow it look changed.
  const shared = (some: Map<string, number>, others: Map<string, number>): string[] =>
    [...some.keys()].filter((name) => others.has(name));
  if (!sameJson(shared(olds, freshes), shared(freshes, olds))) return undefined;
  return [...new Map([...olds, ...freshes])].map(([name, index]) => [
    index,
    old[olds.get(name) ?? -1],
    fresh[freshes.get(name) ?? -1],
  ]);
}

/** Undefined unless each item has a name of its own. */
function indexesByName(list: readonly Json[]): Map<string, number> | undefined {
  const indexes = new Map(list.map((item, index) => [digText(item, 'name') ?? '', index]));
  return indexes.size === list.length && !indexes.has('') ? indexes : undefined;
}

function pathOf(steps: readonly Step[]): string {
  return steps
    .map((step) =>
      typeof step === 'string' && /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
    )
    .join('')
    .replace(/^\./, '');
}

/** Whoever holds a field has set it. If nobody is known to, it was one of those who wrote, and whose field set does not rule them out. */
function managersOf(
  { steps, after: value }: Difference,
  after: Json,
  writers: readonly JsonObject[],
): string[] {
  const holders = managerEntriesOf(after).filter(({ fieldsV1 }) => holds(fieldsV1, after, steps));
  const possible = writers.filter(({ fieldsV1 }) => value === undefined || fieldsV1 === undefined);
  const candidates = [
    holders.filter((entry) => writers.includes(entry)),
    holders,
    possible.filter(({ subresource }) => (subresource === 'status') === (steps[0] === 'status')),
    // A write to the status can change the metadata too, but nothing else.
    value !== undefined && ['metadata', 'status'].includes(String(steps[0])) ? possible : [],
    steps[0] === 'status' ? writers : [],
  ];
  return managerNames(candidates.find(({ length }) => length > 0) ?? []);
}

function holds(
  fieldSet: Json | undefined,
  value: Json | undefined,
  [step, ...rest]: readonly Step[],
): boolean {
  if (!isJsonObject(fieldSet) || value === undefined) return false;
  // A set with no members stands for the whole of a value.
  if (step === undefined || Object.keys(fieldSet).length === 0) return true;
  if (typeof step === 'string') return holds(dig(fieldSet, `f:${step}`), dig(value, step), rest);
  const item = Array.isArray(value) ? value[step] : undefined;
  const named = item === undefined ? undefined : fieldSetWithin(fieldSet, [item]);
  return Object.entries(named ?? {}).some(([key, inner]) => key !== '.' && holds(inner, item, rest));
}
