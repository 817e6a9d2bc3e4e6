import type { Filter, Query, TableName } from '@sexton/core';

type Fields = Readonly<Record<string, unknown>>;
type Ordered = string | number;

/** A query over rows in memory, with the meaning that it has in SQL. */
export function queryRows<R extends Fields>(
  rows: readonly R[],
  query: Pick<Query<TableName>, 'limit' | 'descending'> & { where?: object; orderBy?: string },
): R[] {
  const { where = {}, orderBy, descending, limit } = query;
  const filters = Object.entries(where) as [string, Filter | undefined][];
  const found = rows.filter((row) => filters.every(([column, filter]) => passes(row[column], filter)));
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

function passes(value: unknown, filter: Filter | undefined): boolean {
  if (filter === undefined) return true;
  if (filter === null || typeof filter !== 'object') return value === filter;
  if (value === null) return false;
  if ('in' in filter) return filter.in.some((each) => each === value);
  if ('contains' in filter) return String(value).includes(filter.contains);
  if ('above' in filter) return compare(value, filter.above) > 0;
  if ('below' in filter) return compare(value, filter.below) < 0;
  if ('atLeast' in filter) return compare(value, filter.atLeast) >= 0;
  return compare(value, filter.atMost) <= 0;
}

function compare(a: unknown, b: unknown): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  return (a as Ordered) < (b as Ordered) ? -1 : 1;
}
