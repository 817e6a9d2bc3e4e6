import type { LogRecord } from '@sexton/model';
import { budgetOf, committed } from '../budget.ts';
import { isActive } from '../rules.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, ruleNamed, type Tables } from '../tables/view.ts';

/** The only way to change an object's verdicts, so that the budgets count exactly their claims. */
export function setVerdicts(
  tables: Tables,
  uid: string,
  rows: readonly Row<'verdicts'>[],
  record: LogRecord,
): void {
  const before = tables.rows('verdicts', uid);
  if (before.length + rows.length === 0) return;
  tables.set('verdicts', uid, rows);
  for (const name of new Set([...before, ...rows].map(({ rule }) => rule))) {
    const rule = ruleNamed(tables, name);
    if (!rule || !isActive(rule)) continue;
    const count = (of: readonly Row<'verdicts'>[], wanted: string): number =>
      of.filter(({ ruleVersion, claim }) => ruleVersion === rule.version && claim === wanted).length;
    const [due = 0, unsure = 0] = ['due', 'unsure'].map((claim) => count(rows, claim) - count(before, claim));
    if (due === 0 && unsure === 0) continue;
    const known = budgetOf(tables, rule, record.at);
    const budget = { ...known, due: known.due + due, unsure: known.unsure + unsure };
    tables.set('budgets', name, [budget]);
    if (due > 0 && rule.trip === null && committed(budget) > rule.spec.budget.max)
      putRow(tables, 'rules', { ...rule, trip: record.position });
  }
}

/** Changes what one rule says about an object. With no row, it says nothing any more. */
export function setVerdict(
  tables: Tables,
  uid: string,
  rule: string,
  row: Row<'verdicts'> | undefined,
  record: LogRecord,
): void {
  const others = tables.rows('verdicts', uid).filter((each) => each.rule !== rule);
  setVerdicts(tables, uid, row ? [...others, row] : others, record);
}
