import { type EntryOf, isApprovable, type RecordOf } from '@sexton/model';
import { isActive } from '../rules.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, rowOf, ruleNamed, type Tables, updateRow, type View } from '../tables/view.ts';
import { setVerdict } from './set-verdicts.ts';

export type ShownHold = EntryOf<'approval'>['holds'][number];

/** Whether an approval would lift anything from this verdict. */
export function awaitsApproval(
  view: View,
  { uid, rule, ruleVersion, mode, holds, waived }: Row<'verdicts'>,
): boolean {
  const object = rowOf(view, 'objects', uid);
  const isCurrent = ruleNamed(view, rule)?.version === ruleVersion && !object?.goneAt && !object?.terminating;
  return (
    isCurrent &&
    mode === 'Enforce' &&
    holds.some((reason) => isApprovable(reason) && !waived.includes(reason))
  );
}

/** The verdict that was shown, if it still stands and still awaits an approval. */
export function approvableHold(view: View, { uid, rule, decision }: ShownHold): Row<'verdicts'> | undefined {
  const row = view.rows('verdicts', uid).find((each) => each.rule === rule && each.decision === decision);
  return row && awaitsApproval(view, row) ? row : undefined;
}

export function foldApproval(tables: Tables, record: RecordOf<'approval'>): void {
  for (const row of record.entry.holds.flatMap((shown) => approvableHold(tables, shown) ?? [])) {
    const waived = [...new Set([...row.waived, ...row.holds.filter((reason) => isApprovable(reason))])];
    setVerdict(tables, row.uid, row.rule, { ...row, approval: record.position, waived }, record);
  }
  for (const name of record.entry.resets) {
    const rule = ruleNamed(tables, name);
    if (rule && isActive(rule)) putRow(tables, 'rules', { ...rule, trip: null });
    updateRow(tables, 'budgets', name, { spent: [] });
  }
}
