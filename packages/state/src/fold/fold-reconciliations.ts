import { addressOf, type DecisionOf, type LogRecord, type RecordOf, sameJson } from '@sexton/model';
import { hasHadControllers, reconciliationOf } from '../reconciliations.ts';
import { putRow, replaceRow, rowOf, type Tables, WHOLE } from '../tables/view.ts';

export function foldReconciliation(tables: Tables, record: LogRecord<DecisionOf<'reconcile'>>): void {
  const { type: _, controller: _controller, decider: _decider, ...verdict } = record.entry;
  const { target, action: _action, ...rest } = verdict;
  const { uid, resourceVersion } = target;
  const { rule } = verdict;
  const previous = reconciliationOf(tables, uid, rule);
  if (rowOf(tables, 'objects', uid)?.goneAt !== null || verdict.basis < (previous?.basis ?? 0)) return;

  if (!sameJson(verdict.reads, previous?.reads ?? [])) {
    const keys = [...new Set(verdict.reads.map(addressOf))];
    const others = tables.rows('dependencies', uid).filter((row) => row.rule !== rule);
    tables.set('dependencies', uid, [...others, ...keys.map((key) => ({ uid, rule, key }))]);
  }
  if (verdict.reason === 'unmatched') {
    replaceRow(tables, 'reconciliations', uid, (row) => row === previous);
    return;
  }
  const isSame = previous?.outputDigest && previous.outputDigest === verdict.outputDigest;
  const { output, changedPosition, changedAt } = isSame
    ? previous
    : { output: verdict.output, changedPosition: record.position, changedAt: record.at };
  putRow(tables, 'reconciliations', {
    ...rest,
    uid,
    resourceVersion,
    decision: record.position,
    output,
    changedPosition,
    changedAt,
    applied: previous?.applied ?? [],
    accepted: previous?.accepted ?? null,
  });
}

/** A new planner may have other libraries or another environment, though its controllers have the same hashes. */
export function foldResync(tables: Tables, { entry, position }: RecordOf<'leader-elected'>): void {
  if (entry.role === 'planner' && hasHadControllers(tables)) tables.set('resyncs', WHOLE, [{ position }]);
}
