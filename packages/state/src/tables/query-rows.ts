import type { Filter, Query } from './query.ts';
import type { TableName } from './tables.ts';

type Fields = Readonly<Record<string, unknown>>;
type Ordered = string | number;

/** A query over rows in memory, with the meaning that it has in SQL. */
export function queryRows<R extends Fields>(
  rows: readonly R[],
  query: Pick<Query<TableName>, 'limit' | 'descending'> & { where?: object; orderBy?: string },
): R[] {
  const { where = {}, orderBy, descending, limit } = query;
  const tests = (Object.entries(where) as [string, Filter | undefined][]).flatMap(([column, filter]) =>
    filter === undefined ? [] : { column, passes: testOf(filter) },
  );
  const found = rows.filter((row) => tests.every(({ column, passes }) => passes(row[column])));
  if (orderBy) found.sort((a, b) => compare(a[orderBy], b[orderBy]) * (descending ? -1 : 1));
  return found.slice(0, limit);
}

export function tallyRows(rows: readonly Fields[], by: readonly string[]): Fields[] {
  const groups = new Map<string, Fields & { count: number }>();
  for (const row of rows) {
    const columns = Object.fromEntries(by.map((column) => [column, row[column]]));
    const key = JSON.stringify(columns);
    groups.set(key, { ...columns, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()];
}

function testOf(filter: Filter): (value: unknown) => boolean {
  if (filter === null || typeof filter !== 'object') return (value) => value === filter;
  if ('in' in filter) {
    const choices = new Set<unknown>(filter.in);
    return (value) => choices.has(value);
  }
  if ('notIn' in filter) {
    const excluded = new Set<unknown>(filter.notIn);
    return (value) => value !== null && !excluded.has(value);
  }
  return (value) =>
    value !== null &&
    (!('contains' in filter) || String(value).toLowerCase().includes(filter.contains.toLowerCase())) &&
    (!('above' in filter) || compare(value, filter.above) > 0) &&
    (!('below' in filter) || compare(value, filter.below) < 0) &&
    (!('atLeast' in filter) || compare(value, filter.atLeast) >= 0) &&
    (!('atMost' in filter) || compare(value, filter.atMost) <= 0);
}

function compare(a: unknown, b: unknown): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  return (a as Ordered) < (b as Ordered) ? -1 : 1;
}
