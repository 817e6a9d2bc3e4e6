import { addressOf, mayHaveLanded, type RecordOf } from '@sexton/model';
import { spendOne } from '../budget.ts';
import { livesDeletedBefore, triggerUidOf } from '../fights.ts';
import { isActive } from '../rules.ts';
import { epochOf, rowOf, ruleNamed, type Tables } from '../tables/view.ts';
import { countOutcome } from './count-outcome.ts';
import { refreshDeletion } from './refresh-deletion.ts';
import { setVerdict } from './set-verdicts.ts';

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
      teardown: entry.teardown,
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
  noteFirstAttempt(tables, record);
  refreshDeletion(tables, uid, record);
}

/** A deletion is counted once, against the budget and as a round of a fight, however often it is retried. */
function noteFirstAttempt(tables: Tables, record: RecordOf<'attempt'>): void {
  const { entry, at } = record;
  const { uid } = entry.target;
  const address = addressOf(entry.target);
  const verdict = tables.rows('verdicts', uid).find(({ rule }) => rule === entry.rule);
  const [object, rule] = [rowOf(tables, 'objects', uid), ruleNamed(tables, entry.rule ?? '')];
  if (!verdict || verdict.attempted || !object || !rule || !isActive(rule)) return;

  setVerdict(tables, uid, rule.name, { ...verdict, claim: null, attempted: true }, record);
  if (verdict.claim) tables.set('budgets', rule.name, [spendOne(tables, rule, at)]);
  if (rowOf(tables, 'names', address)?.uid !== uid) return;
  const earlier = livesDeletedBefore(tables, object, verdict.link);
  tables.set('fights', address, [
    { address, uid, at, triggerUid: triggerUidOf(tables, verdict.link), earlier },
  ]);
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
  if (result === 'conflict' || result === 'failed') countOutcome(tables, attempt.rule ?? '', result);
  if (result === 'deleted' || result === 'terminating') {
    // What the reply says about an earlier epoch, a restore may have undone.
    if (object.epoch === attempt.epoch) tables.set('objects', uid, [{ ...object, terminating: true }]);
  }
  refreshDeletion(tables, uid, record);
}
