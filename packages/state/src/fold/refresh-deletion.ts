import { identityOf, isDecisionOf, type LogRecord, sameJson } from '@sexton/model';
import { deleteAttemptOn } from '../slots.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf, type Tables } from '../tables/view.ts';
import { countOutcome } from './count-outcome.ts';
import { deletionStateOf, isFinal, type Standing } from './deletion-state.ts';
import { setVerdicts } from './set-verdicts.ts';

/** Brings an object's row in `deletions` up to date after a record about it. A final state stays. */
export function refreshDeletion(tables: Tables, uid: string, record: LogRecord): void {
  const object = rowOf(tables, 'objects', uid);
  const previous = rowOf(tables, 'deletions', uid);
  const verdicts = tables.rows('verdicts', uid);
  const attempt = deleteAttemptOn(tables, uid);
  if (!object || (previous && isFinal(previous.state))) return;

  const standing = deletionStateOf({ object, verdicts, attempt }) ?? withdrawal(previous, record);
  if (standing) {
    // It has been failing since its first failure, whatever the reason of the last.
    const isSame =
      previous?.state === standing.state &&
      (previous.reason === standing.reason || standing.state === 'failing');
    const { position, at } = isSame ? previous : record;
    const row = Object.assign(identityOf(object), standing, { position, at });
    if (!sameJson(row, previous)) setDeletion(tables, row, record);
    const isOutcome = isFinal(row.state) || (row.state === 'withdrawn' && previous?.state !== 'withdrawn');
    if (isOutcome) countOutcome(tables, row.rule ?? '', row.state);
    if (isFinal(row.state)) {
      close(tables, row, record);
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

function withdrawal(previous: Row<'deletions'> | undefined, { entry, position }: LogRecord): Standing | null {
  if (!previous || previous.state === 'withdrawn' || !isDecisionOf(entry, 'cleanup')) return null;
  const { reason, detail, rule } = entry;
  // With its trigger being looked for, it is too early to say that it is off the list.
  return {
    state: reason === 'trigger-unseen' ? 'pending' : 'withdrawn',
    reason,
    detail,
    rule,
    decision: position,
    owedAt: null,
  };
}

/** Closes this object's identities, and no others. */
function close(tables: Tables, { uid, state, at }: Row<'deletions'>, record: LogRecord): void {
  setVerdicts(tables, uid, [], record);
  tables.set(
    'downstreams',
    uid,
    tables
      .rows('downstreams', uid)
      .map((row) => (row.closedAs ? row : { ...row, closedAs: state, closedAt: at })),
  );
}
