import { identityOf, isDecisionOf, type LogRecord, sameJson } from '@sexton/model';
import { deleteAttemptOn } from '../slots.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, rowOf, type Tables } from '../tables/view.ts';
import { type DeletionStatus, deletionStateOf, isFinal } from './deletion-state.ts';
import { setVerdicts } from './set-verdicts.ts';

/** Brings an object's row in `deletions` up to date after a record about it. A final state stays. */
export function refreshDeletion(tables: Tables, uid: string, record: LogRecord): void {
  const object = rowOf(tables, 'objects', uid);
  const previous = rowOf(tables, 'deletions', uid);
  const verdicts = tables.rows('verdicts', uid);
  const attempt = deleteAttemptOn(tables, uid);
  if (!object || (previous && isFinal(previous.state))) return;

  const status = deletionStateOf({ object, verdicts, attempt }) ?? withdrawal(previous, record);
  if (status) {
    // It has been failing since its first failure, whatever the reason of the last.
    const isSame =
      previous?.state === status.state && (previous.reason === status.reason || status.state === 'failing');
    const { position, at } = isSame ? previous : record;
    const row = Object.assign(identityOf(object), status, { position, at });
    if (!sameJson(row, previous)) setDeletion(tables, row, record);
    const isOutcome = isFinal(row.state) || (row.state === 'withdrawn' && previous?.state !== 'withdrawn');
    if (isOutcome) countOutcome(tables, row.rule ?? '', row.state);
    if (isFinal(row.state)) {
      finish(tables, row, record);
      return;
    }
  }
  // Nothing more is decided about an object that is on its way out.
  const isAtRest = verdicts.every(
    ({ wakeAt, needsRead, needsList, claim }) => !wakeAt && !needsRead && !needsList && !claim,
  );
  if (isAtRest || !(object.terminating || object.goneAt)) return;
  const atRest = verdicts.map((verdict) => ({
    ...verdict,
    wakeAt: null,
    needsRead: false,
    needsList: false,
    claim: null,
  }));
  setVerdicts(tables, uid, atRest, record);
}

/** `transitions` keeps each state that `deletions` has had, under the record that brought it. No record brings two. */
export function setDeletion(tables: Tables, row: Row<'deletions'>, { position }: LogRecord): void {
  const rows = [row];
  tables.set('deletions', row.uid, rows);
  if (row.position === position) tables.set('transitions', String(position), rows);
}

export function countOutcome(tables: Tables, rule: string, outcome: string): void {
  const count = tables.rows('outcomes', rule).find((row) => row.outcome === outcome)?.count ?? 0;
  putRow(tables, 'outcomes', { rule, outcome, count: count + 1 });
}

function withdrawal(
  previous: Row<'deletions'> | undefined,
  { entry, position }: LogRecord,
): DeletionStatus | null {
  if (!previous || previous.state === 'withdrawn' || !isDecisionOf(entry, 'cleanup')) return null;
  const { reason, detail, rule } = entry;
  // While its trigger is being looked for, it is too early to say that the deletion is withdrawn.
  const state = reason === 'trigger-unseen' ? 'pending' : 'withdrawn';
  return { state, reason, detail, rule, decision: position, owedAt: null };
}

/** Drops the object's verdicts, and closes its rows in `downstreams`. */
function finish(tables: Tables, { uid, state, at }: Row<'deletions'>, record: LogRecord): void {
  setVerdicts(tables, uid, [], record);
  const close = (row: Row<'downstreams'>) => (row.closedAs ? row : { ...row, closedAs: state, closedAt: at });
  tables.set('downstreams', uid, tables.rows('downstreams', uid).map(close));
}
