import { type AttemptOf, addressOf, isUnanswered, type LogRecord, type RecordOf } from '@sexton/model';
import { spendOne } from '../budget.ts';
import { earlierDeletionsOf, triggerUidOf } from '../fights.ts';
import { isActive } from '../rules.ts';
import { deleteAttemptOn } from '../slots.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, rowOf, ruleNamed, type Tables, verdictOn } from '../tables/view.ts';
import { countOutcome, refreshDeletion } from './refresh-deletion.ts';
import { setVerdict } from './set-verdicts.ts';

export function foldDeleteAttempt(
  tables: Tables,
  record: LogRecord<AttemptOf<'cleanup' | 'teardown'>>,
  opened: Row<'attempts'>,
): void {
  const { entry } = record;
  const { uid } = entry;
  const previous = deleteAttemptOn(tables, uid);
  const { count = 0, failure = null, message = null, unansweredVersion = null } = previous ?? {};
  Object.assign(opened, { count: count + 1, failure, message, unansweredVersion });
  putRow(tables, 'attempts', opened);
  if (entry.controller === 'cleanup') noteFirstAttempt(tables, { ...record, entry });
  refreshDeletion(tables, uid, record);
}

/** A deletion is counted once, against the budget and towards the `recreated` guard, however often it is retried. */
function noteFirstAttempt(tables: Tables, record: LogRecord<AttemptOf<'cleanup'>>): void {
  const { entry, at } = record;
  const { uid } = entry.target;
  const address = addressOf(entry.target);
  const verdict = verdictOn(tables, uid, entry.rule);
  const [object, rule] = [rowOf(tables, 'objects', uid), ruleNamed(tables, entry.rule)];
  if (!verdict || verdict.attempted || !object || !rule || !isActive(rule)) return;

  setVerdict(tables, uid, rule.name, { ...verdict, claim: null, attempted: true }, record);
  if (verdict.claim) tables.set('budgets', rule.name, [spendOne(tables, rule, at)]);
  if (rowOf(tables, 'names', address)?.uid !== uid) return;
  const earlier = earlierDeletionsOf(tables, object, verdict.link);
  tables.set('fights', address, [
    { address, uid, at, triggerUid: triggerUidOf(tables, verdict.link), earlier },
  ]);
}

export function foldDeleteOutcome(
  tables: Tables,
  record: RecordOf<'outcome'>,
  attempt: Row<'attempts'>,
): void {
  const { uid, result } = record.entry;
  const object = rowOf(tables, 'objects', uid);
  if (!object) return;
  const couldHaveHit = object.terminating || object.resourceVersion === attempt.resourceVersion;
  const isInDoubt = isUnanswered(record.entry) && couldHaveHit;
  putRow(
    tables,
    'attempts',
    isInDoubt ? { ...attempt, unansweredVersion: attempt.resourceVersion } : attempt,
  );
  if (result === 'conflict' || result === 'failed') countOutcome(tables, attempt.rule ?? '', result);
  // If the cluster has been restored since the attempt, that may have undone the deletion.
  if ((result === 'deleted' || result === 'terminating') && object.epoch === attempt.epoch)
    tables.set('objects', uid, [{ ...object, terminating: true }]);
  refreshDeletion(tables, uid, record);
}
