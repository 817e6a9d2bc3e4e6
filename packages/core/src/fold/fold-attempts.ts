import { currentBudget } from '../decide/budget.ts';
import type { RecordOf } from '../log/record.ts';
import { mayHaveLanded } from '../ports/cluster.ts';
import { epochOf, rowOf, type Tables } from '../tables/view.ts';
import { countOutcome } from './count-outcome.ts';
import { refreshDeletion } from './refresh-deletion.ts';

export function foldAttempt(tables: Tables, record: RecordOf<'attempt'>): void {
  const { entry, position, process, at } = record;
  const { uid, resourceVersion } = entry.target;
  const previous = rowOf(tables, 'attempts', uid);
  tables.set('attempts', uid, [
    {
      uid,
      position,
      decision: entry.decision,
      rule: entry.rule,
      resourceVersion,
      process,
      at,
      epoch: epochOf(tables),
      count: (previous?.count ?? 0) + 1,
      result: null,
      // The last failure stays in sight while its retry is in flight.
      failure: previous?.failure ?? null,
      message: previous?.message ?? null,
      retryAt: null,
      unansweredVersion: previous?.unansweredVersion ?? null,
    },
  ]);
  const budget = previous?.rule === entry.rule ? undefined : currentBudget(tables, entry.rule, at);
  if (budget) {
    tables.set('budgets', entry.rule, [
      { rule: entry.rule, windowStart: budget.windowStart, spent: budget.spent + 1 },
    ]);
  }
  refreshDeletion(tables, uid, record);
}

export function foldOutcome(tables: Tables, record: RecordOf<'outcome'>): void {
  const { uid, result, failure, retryAt } = record.entry;
  const attempt = rowOf(tables, 'attempts', uid);
  const object = rowOf(tables, 'objects', uid);
  if (!object || attempt?.position !== record.entry.attempt || attempt.result !== null) return;

  const unanswered = result === 'unrecorded' || (failure !== null && mayHaveLanded(failure.reason));
  const couldHaveHit = object.terminating || object.resourceVersion === attempt.resourceVersion;
  tables.set('attempts', uid, [
    {
      ...attempt,
      result,
      failure: failure?.reason ?? null,
      message: failure?.message ?? null,
      retryAt,
      unansweredVersion: unanswered && couldHaveHit ? attempt.resourceVersion : attempt.unansweredVersion,
    },
  ]);
  if (result === 'conflict' || result === 'failed') countOutcome(tables, attempt.rule, result);
  if (result === 'deleted' || result === 'terminating') {
    // What the reply says about an earlier epoch, a restore may have undone.
    if (object.epoch === attempt.epoch) tables.set('objects', uid, [{ ...object, terminating: true }]);
  }
  refreshDeletion(tables, uid, record);
}
