import { type EntryOf, isApprovable, type RecordOf } from '@sexton/model';
import { isActive } from '../rules.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf, ruleNamed, type Tables, type View, WHOLE } from '../tables/view.ts';
import { setTrip, setVerdict } from './set-verdicts.ts';

export type ShownHold = EntryOf<'approval'>['holds'][number];

export function foldPause(tables: Tables, { entry: { by, note }, position, at }: RecordOf<'paused'>): void {
  tables.set('pauses', WHOLE, [{ position, at, by, note }]);
}

export function foldResumption(tables: Tables): void {
  tables.set('pauses', WHOLE, []);
}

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
export function standingHold(view: View, { uid, rule, decision }: ShownHold): Row<'verdicts'> | undefined {
  const row = view.rows('verdicts', uid).find((each) => each.rule === rule && each.decision === decision);
  return row && awaitsApproval(view, row) ? row : undefined;
}

export function foldApproval(tables: Tables, record: RecordOf<'approval'>): void {
  for (const row of record.entry.holds.flatMap((shown) => standingHold(tables, shown) ?? [])) {
    const waived = [...new Set([...row.waived, ...row.holds.filter((reason) => isApprovable(reason))])];
    setVerdict(tables, row.uid, row.rule, { ...row, approval: record.position, waived }, record);
  }
  for (const name of record.entry.resets) {
    const [rule, budget] = [ruleNamed(tables, name), rowOf(tables, 'budgets', name)];
    if (rule && isActive(rule)) setTrip(tables, rule, null);
    if (budget) tables.set('budgets', name, [{ ...budget, spent: [] }]);
  }
}
