import {
  type AttemptOf,
  addressOf,
  bearsOn,
  type DecisionOf,
  elapsedMs,
  FINALIZER,
  FINALIZER_SLOT,
  type Instant,
  isGenerateSlot,
  isUnanswered,
  keyOfAttempt,
  type LogRecord,
  latest,
  type RecordOf,
} from '@sexton/model';
import { hasHadControllers, reconciliationOf } from '../reconciliations.ts';
import { attemptIn, writeIn } from '../slots.ts';
import type { Row } from '../tables/tables.ts';
import { putRow, replaceRow, rowOf, type Tables, updateRow, type View } from '../tables/view.ts';
import { bind, intendCreation } from './fold-generated.ts';

/** An aim that has needed no write for this long starts afresh. */
const STREAK_ENDS_MS = 600_000;

/** A status that changes all the time, and is refused each time, must not make its row grow for ever. */
const MAX_APPLIED = 20;

const STATES = {
  none: 'in-place',
  wait: 'pending',
  look: 'pending',
  write: 'pending',
  hold: 'held',
  'dry-run': 'dry-run',
} as const;

export function foldWriteDecision(tables: Tables, record: LogRecord<DecisionOf<'generate'>>): void {
  const { entry, position, at } = record;
  const { type: _, controller: _controller, decider: _decider, time: _time, ...verdict } = entry;
  const { trigger, slot, rule, target, action, reason, ruleInstance } = verdict;
  const { uid } = trigger;
  const current = writeIn(tables, uid, slot);
  const object = rowOf(tables, 'objects', uid);
  if (!object || object.goneAt || verdict.basis < (current?.basis ?? 0)) return;
  if (reason === 'not-wanted') {
    replaceRow(tables, 'writes', uid, (row) => row === current);
    return;
  }

  const { state = STATES[action], at: since = at } = current ?? {};
  const indexed = { uid, triggerKind: trigger.kind, address: addressOf(target), namespace: target.namespace };
  setWrite(tables, { decision: position, state, at: since, owedAt: null, ...indexed, ...verdict }, at);
  if (slot === FINALIZER_SLOT && action !== 'dry-run' && rowOf(tables, 'triggers', uid)?.rule !== rule)
    tables.set('triggers', uid, [{ uid, rule }]);
  if (ruleInstance !== null && target.uid !== null)
    updateRow(tables, 'generated', target.uid, { ruleInstance });
}

export function foldWriteAttempt(
  tables: Tables,
  record: LogRecord<AttemptOf<'generate'>>,
  opened: Row<'attempts'>,
): void {
  const { entry, at } = record;
  const { uid, slot, verb, aim, change, manifest } = entry;
  const previous = attemptIn(tables, uid, slot);
  const isInStreak =
    previous && bearsOn(previous, entry) && elapsedMs(previous.retryAt ?? previous.at, at) < STREAK_ENDS_MS;
  const { count = 0, result, failure = null, message = null } = isInStreak ? previous : {};
  const overtakenVersion = previous?.overtakenVersion ?? null;
  const counted = result === 'conflict' ? count : count + 1;
  const row = { ...opened, verb, aim, change, manifest, count: counted, failure, message, overtakenVersion };
  setWriteAttempt(tables, row, at);
  if (verb === 'create') intendCreation(tables, record);
  if (verb === 'status' && manifest !== null)
    updateStatus(tables, row, ({ applied }) => ({
      applied: [...new Set([...applied, manifest])].slice(-MAX_APPLIED),
    }));
}

export function foldWriteOutcome(
  tables: Tables,
  { entry, position, at }: RecordOf<'outcome'>,
  attempt: Row<'attempts'>,
): void {
  const { uid, written } = entry;
  const { verb, manifest, targetUid } = attempt;
  const unanswered = isUnanswered(entry);

  const intent =
    verb === 'create' ? rowOf(tables, 'generated', keyOfAttempt(attempt.position, attempt.at)) : undefined;
  if (intent && written) bind(tables, intent, written.uid);
  else if (intent && !unanswered) tables.set('generated', intent.uid, []);
  if (verb === 'status') {
    if (manifest !== null && written)
      updateStatus(tables, attempt, () => ({ applied: [manifest], accepted: written.accepted }));
  } else if (manifest !== null && written) {
    const answered = verb === 'create' && { answered: position };
    updateRow(tables, 'generated', written.uid, {
      applied: [manifest],
      accepted: written.accepted,
      ...answered,
    });
  } else if (manifest !== null && unanswered && targetUid !== null) {
    const applied = rowOf(tables, 'generated', targetUid)?.applied ?? [];
    updateRow(tables, 'generated', targetUid, { applied: [...new Set([...applied, manifest])] });
  }

  const overtakenVersion = versionOvertaken(tables, attempt, written, unanswered);
  setWriteAttempt(tables, { ...attempt, manifest: null, overtakenVersion }, at);
  if (rowOf(tables, 'objects', uid)?.goneAt) forgetTrigger(tables, uid);
}

/** Notes which fields of a trigger's status are its controller's. */
function updateStatus(
  tables: Tables,
  { uid, rule }: Row<'attempts'>,
  change: (row: Row<'reconciliations'>) => Partial<Row<'reconciliations'>>,
): void {
  const row = reconciliationOf(tables, uid, rule ?? '');
  if (row) putRow(tables, 'reconciliations', { ...row, ...change(row) });
}

function versionOvertaken(
  view: View,
  attempt: Row<'attempts'>,
  written: { resourceVersion: string } | null,
  unanswered: boolean,
): string | null {
  const { verb, uid, resourceVersion } = attempt;
  if (!written) return unanswered ? resourceVersion : attempt.overtakenVersion;
  // A patch that changed nothing proves that the version still stands. The reply to the release
  // that ends an object has its old version too, so there the finalizer shows whether anything changed.
  const isUnchanged =
    verb === 'release'
      ? !rowOf(view, 'objects', uid)?.finalizers.includes(FINALIZER)
      : written.resourceVersion === resourceVersion;
  return isUnchanged ? null : resourceVersion;
}

/** Nothing is written for a trigger that is gone. Its remaining downstreams are still in `generated`. */
export function forgetTrigger(tables: Tables, uid: string): void {
  if (hasHadControllers(tables))
    for (const table of ['reconciliations', 'dependencies'] as const)
      replaceRow(tables, table, uid, () => true);
  replaceRow(tables, 'writes', uid, () => true);
  replaceRow(tables, 'attempts', uid, ({ slot, result }) => isGenerateSlot(slot) && result !== null);
}

function setWriteAttempt(tables: Tables, attempt: Row<'attempts'>, at: Instant): void {
  putRow(tables, 'attempts', attempt);
  const current = writeIn(tables, attempt.uid, attempt.slot);
  if (current) setWrite(tables, current, at);
}

/** Stores a slot's decision, with the state that it and the slot's last attempt come to. */
function setWrite(tables: Tables, row: Row<'writes'>, at: Instant): void {
  const { uid, slot, action } = row;
  const attempt = attemptIn(tables, uid, slot);
  const same = action === 'write' && attempt && bearsOn(attempt, row) ? attempt : undefined;
  const state = same?.failure ? 'failing' : STATES[action];
  const isOwed = action === 'look' || (action === 'write' && attempt?.result !== null);
  const owedAt = isOwed ? latest(at, same?.retryAt) : null;
  putRow(tables, 'writes', { ...row, state, at: state === row.state ? row.at : at, owedAt });
}
