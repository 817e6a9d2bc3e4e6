import { isGenerateSlot, type RecordOf, SLOTS } from '@sexton/model';
import { clearAttempt, openAttemptFor } from '../slots.ts';
import { epochOf, putRow, type Tables } from '../tables/view.ts';
import { foldDeleteAttempt, foldDeleteOutcome } from './fold-deletion-attempts.ts';
import { foldWriteAttempt, foldWriteOutcome } from './fold-writes.ts';

export function foldAttempt(tables: Tables, record: RecordOf<'attempt'>): void {
  const { entry, position, process, at } = record;
  // Format 1 did not always close the attempts of a restore or a release, so they do not count as open.
  if (entry.decision === null) return;
  const opened = {
    uid: entry.uid,
    slot: entry.slot,
    position,
    decision: entry.decision,
    rule: 'rule' in entry ? entry.rule : null,
    teardown: 'teardown' in entry ? entry.teardown : null,
    targetUid: entry.target.uid,
    resourceVersion: entry.target.resourceVersion,
    process,
    at,
    epoch: epochOf(tables),
    count: 1,
    result: null,
    failure: null,
    message: null,
    retryAt: null,
    unansweredVersion: null,
    verb: null,
    aim: null,
    change: null,
    manifest: null,
    overtakenVersion: null,
  };
  if (entry.controller === 'generate') foldWriteAttempt(tables, { ...record, entry }, opened);
  else if (entry.controller === 'cleanup' || entry.controller === 'teardown')
    foldDeleteAttempt(tables, { ...record, entry }, opened);
  else putRow(tables, 'attempts', opened);
}

export function foldOutcome(tables: Tables, record: RecordOf<'outcome'>): void {
  const { uid, slot, result, failure, retryAt } = record.entry;
  const open = openAttemptFor(tables, record.entry);
  if (!open) return;
  const closed = {
    ...open,
    result,
    failure: failure?.reason ?? null,
    message: failure?.message ?? null,
    retryAt,
  };
  if (slot === SLOTS.delete) foldDeleteOutcome(tables, record, closed);
  else if (isGenerateSlot(slot)) foldWriteOutcome(tables, record, closed);
  // The watch shows the result of a restore or a release, so their attempts are not kept.
  else clearAttempt(tables, uid, slot);
}
