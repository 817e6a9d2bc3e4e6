import type { Status } from '@sexton/queries';

export function countIn<Row extends { count: number }>(
  rows: readonly Row[],
  test: (row: Row) => boolean,
): number {
  return rows.filter(test).reduce((sum, { count }) => sum + count, 0);
}

/** How often each key comes. */
export function tally(keys: Iterable<string>): Record<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries(counts);
}

/** The objects in a state that is not final. What a rule in a dry run would hold is not held. */
export function countOpen({ open, dryRunRules }: Status, state: string): number {
  const isRehearsed = (rule: string | null): boolean => state === 'held' && dryRunRules.includes(rule ?? '');
  return countIn(open, (row) => row.state === state && !isRehearsed(row.rule));
}
