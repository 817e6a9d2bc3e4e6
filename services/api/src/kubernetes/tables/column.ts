import {
  dig,
  digList,
  digText,
  elapsedMs,
  type Instant,
  isJsonObject,
  type Json,
  parseInstant,
} from '@sexton/model';

export interface Column {
  readonly name: string;
  readonly type?: string;
  /** It shows only with `-o wide`. */
  readonly isWide?: boolean;
  cell(object: Json, now: Instant): Json;
}

export const NONE = '<none>';

export const column = (name: string, cell: Column['cell']): Column => ({ name, cell });
export const wide = (...columns: Column[]): Column[] => columns.map((each) => ({ ...each, isWide: true }));

/** The value at a path with dots in it. */
export const at = (object: Json | undefined, path: string): Json | undefined =>
  dig(object, ...path.split('.'));
export const listAt = (object: Json | undefined, path: string): Json[] => digList(object, ...path.split('.'));
export const countAt = (object: Json | undefined, path: string): number => Number(at(object, path) ?? 0);

export const text = (name: string, path: string, fallback = ''): Column =>
  column(name, (object) => String(at(object, path) ?? '') || fallback);

export const count = (name: string, cell: string | ((object: Json) => number)): Column => ({
  name,
  type: 'integer',
  cell: typeof cell === 'string' ? (object) => countAt(object, cell) : cell,
});

export const AGE = column('Age', (object, now) => since(at(object, 'metadata.creationTimestamp'), now));

export function since(time: Json | undefined, now: Instant): string {
  const from = parseInstant(String(time));
  return from ? ageOf(elapsedMs(from, now)) : '<unknown>';
}

const [MINUTE, HOUR, DAY, YEAR] = [60, 3600, 86_400, 365 * 86_400];
const UNITS = { s: 1, m: MINUTE, h: HOUR, d: DAY, y: YEAR };

/** Below each number of seconds, the units in which kubectl gives an age. */
const AGE_UNITS: readonly [number, keyof typeof UNITS, (keyof typeof UNITS)?][] = [
  [2 * MINUTE, 's'],
  [10 * MINUTE, 'm', 's'],
  [3 * HOUR, 'm'],
  [8 * HOUR, 'h', 'm'],
  [2 * DAY, 'h'],
  [8 * DAY, 'd', 'h'],
  [2 * YEAR, 'd'],
  [8 * YEAR, 'y', 'd'],
];

export function ageOf(durationMs: number): string {
  const seconds = Math.max(0, Math.floor(durationMs / 1000));
  const [, large = 'y', small] = AGE_UNITS.find(([below]) => seconds < below) ?? [];
  const rest = small ? Math.floor((seconds % UNITS[large]) / UNITS[small]) : 0;
  return `${Math.floor(seconds / UNITS[large])}${large}${rest > 0 ? `${rest}${small}` : ''}`;
}

export function entriesOf(map: Json | undefined): [string, Json][] {
  return isJsonObject(map) ? Object.entries(map) : [];
}

export function labelsText(labels: Json | undefined): string {
  return (
    entriesOf(labels)
      .map(([key, value]) => `${key}=${value}`)
      .join() || NONE
  );
}

export function selectorText(selector: Json | undefined): string {
  const terms = [
    ...entriesOf(dig(selector, 'matchLabels')).map(([key, value]) => [key, `${key}=${value}`]),
    ...digList(selector, 'matchExpressions').map((each) => {
      const [key = '', operator = ''] = [digText(each, 'key'), digText(each, 'operator')];
      if (operator.includes('Exist')) return [key, operator === 'Exists' ? key : `!${key}`];
      return [key, `${key} ${operator.toLowerCase()} (${digList(each, 'values').toSorted()})`];
    }),
  ];
  return (
    terms
      .sort(([a = ''], [b = '']) => (a < b ? -1 : 1))
      .map(([, term]) => term)
      .join() || NONE
  );
}

/** The first three, and how many more there are. */
export function firstFew(items: readonly string[]): string {
  return items.length > 3 ? `${items.slice(0, 3)} + ${items.length - 3} more...` : items.join();
}
