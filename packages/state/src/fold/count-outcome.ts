import { replaceRow, type Tables } from '../tables/view.ts';

export function countOutcome(tables: Tables, rule: string, outcome: string): void {
  const known = tables.rows('outcomes', rule).find((row) => row.outcome === outcome);
  replaceRow(tables, 'outcomes', rule, (row) => row === known, {
    rule,
    outcome,
    count: (known?.count ?? 0) + 1,
  });
}
