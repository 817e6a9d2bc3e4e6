import { controllerIn, type LogRecord, type RecordOf } from '@sexton/model';
import { hasHadControllers } from '../reconciliations.ts';
import { isGenerating } from '../rules.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, replaceRow, ruleNamed, type Tables, updateRow, WHOLE } from '../tables/view.ts';

export function foldRule(tables: Tables, record: RecordOf<'rule'>): void {
  const { type: _, ...rule } = record.entry;
  const known = ruleNamed(tables, rule.name);
  const instance = known?.ruleKind === rule.ruleKind ? known.instance : record.position;
  setVersion(tables, { instance, removed: false, removalDoubt: null, ...rule }, record);
  if (controllerIn(rule.spec) && !hasHadControllers(tables))
    tables.set('resyncs', WHOLE, [{ position: record.position }]);
}

export function foldRuleRemoval(tables: Tables, record: RecordOf<'rule-removed'>): void {
  const rule = ruleNamed(tables, record.entry.name);
  const takesDownstreams =
    rule && isGenerating(rule) && rule.spec.mode === 'Enforce' && rule.spec.onRuleDelete === 'Delete';
  if (takesDownstreams)
    setVersion(tables, { ...rule, removed: true, removalDoubt: record.entry.doubt }, record);
  else replaceRow(tables, 'rules', WHOLE, (row) => row === rule);
}

function setVersion(
  tables: Tables,
  rule: Omit<Row<'rules'>, 'version' | 'at' | 'trip'>,
  { position, at }: LogRecord,
): void {
  putRow(tables, 'rules', { ...rule, version: position, at, trip: null });
  // A new version decides everything again, and so counts it again. What was spent stays spent.
  updateRow(tables, 'budgets', rule.name, { due: 0, unsure: 0 });
}
