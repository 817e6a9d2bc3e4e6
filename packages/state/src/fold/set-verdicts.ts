import type { LogRecord } from '@sexton/model';
import { budgetOf, committed } from '../budget.ts';
import { isActive } from '../rules.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, replaceRow, ruleNamed, type Tables, verdictOn } from '../tables/view.ts';

/** Verdicts change only through this file, so that the budgets count exactly their claims. */
export function setVerdicts(
  tables: Tables,
  uid: string,
  rows: readonly Row<'verdicts'>[],
  record: LogRecord,
): void {
  const before = tables.rows('verdicts', uid);
  if (before.length + rows.length === 0) return;
  tables.set('verdicts', uid, rows);
  const after = new Map(rows.map((row) => [row.rule, row]));
  for (const row of before) {
    moveClaim(tables, row.rule, row, after.get(row.rule), record);
    after.delete(row.rule);
  }
  for (const [rule, row] of after) moveClaim(tables, rule, undefined, row, record);
}

/** Changes what one rule says about an object. With no row, it says nothing any more. */
export function setVerdict(
  tables: Tables,
  uid: string,
  rule: string,
  row: Row<'verdicts'> | undefined,
  record: LogRecord,
): void {
  const before = verdictOn(tables, uid, rule);
  replaceRow(tables, 'verdicts', uid, (each) => each === before, row);
  moveClaim(tables, rule, before, row, record);
}

function moveClaim(
  tables: Tables,
  name: string,
  before: Row<'verdicts'> | undefined,
  after: Row<'verdicts'> | undefined,
  record: LogRecord,
): void {
  if (!before?.claim && !after?.claim) return;
  const rule = ruleNamed(tables, name);
  if (!rule || !isActive(rule)) return;
  const [was, is] = [before, after].map((row) => (row?.ruleVersion === rule.version ? row.claim : null));
  if (was === is) return;
  const known = budgetOf(tables, rule, record.at);
  const due = known.due + Number(is === 'due') - Number(was === 'due');
  const unsure = known.unsure + Number(is === 'unsure') - Number(was === 'unsure');
  const budget = { rule: name, spent: known.spent, due, unsure };
  tables.set('budgets', name, [budget]);
  if (is === 'due' && rule.trip === null && committed(budget) > rule.spec.budget.max)
    putRow(tables, 'rules', { ...rule, trip: record.position });
}
