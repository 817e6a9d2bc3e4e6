import { durationMs, elapsedMs, type Instant } from '@sexton/model';
import type { ActiveRule } from './rules.ts';
import type { Row } from './tables/tables.ts';
import { rowOf, type View } from './tables/view.ts';

/** The window slides in steps of this share of its length, and errs towards counting for longer. */
const BUCKETS_PER_WINDOW = 60;

/** A rule's budget at a time, without the deletions that have left its window. */
export function budgetOf(view: View, { name, spec }: ActiveRule, time: Instant): Row<'budgets'> {
  const budget = rowOf(view, 'budgets', name) ?? { rule: name, spent: [], due: 0, unsure: 0 };
  const perMs = durationMs(spec.budget.per);
  return { ...budget, spent: budget.spent.filter(({ to }) => elapsedMs(to, time) < perMs) };
}

/** The deletions in the window, with those that are due or in grace. */
export function committed({ spent, due }: Row<'budgets'>): number {
  return spent.reduce((sum, { count }) => sum + count, due);
}

export function spendOne(view: View, rule: ActiveRule, time: Instant): Row<'budgets'> {
  const budget = budgetOf(view, rule, time);
  const last = budget.spent.at(-1);
  const isRecent = last && elapsedMs(last.from, time) < durationMs(rule.spec.budget.per) / BUCKETS_PER_WINDOW;
  const spent = isRecent
    ? budget.spent.with(-1, { ...last, to: time, count: last.count + 1 })
    : [...budget.spent, { from: time, to: time, count: 1 }];
  return { ...budget, spent };
}
