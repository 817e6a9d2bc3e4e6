import {
  type AttemptOf,
  addressOf,
  digText,
  GENERATE_RULE,
  keyOfAttempt,
  LANDS_WITHIN_MS,
  type LogRecord,
  MARKS,
  nameOf,
  parseJson,
  plus,
  type RecordOf,
} from '@sexton/model';
import { isUnseen, lineageOf } from '../generated.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf, ruleNamed, type Tables, updateRow, WHOLE } from '../tables/view.ts';

/** From here on cleanup is owed, whatever becomes of the request, its sender or the trigger. */
export function intendCreation(tables: Tables, record: LogRecord<AttemptOf<'generate'>>): void {
  const { entry, position, at } = record;
  const { trigger, rule, target, template, manifest } = entry;
  const uid = entry.effect === 'call' ? entry.call.key : keyOfAttempt(position, at);
  if (target.uid !== null) return;
  tables.set('generated', uid, [
    {
      uid,
      ...nameOf(target),
      address: addressOf(target),
      rule,
      template,
      trigger,
      triggerUid: trigger.uid,
      triggerKind: trigger.kind,
      ruleInstance: ruleNamed(tables, rule)?.instance ?? null,
      lineage: [...lineageOf(tables, trigger.uid), rule],
      attempt: position,
      at,
      answered: null,
      applied: manifest === null ? [] : [manifest],
      accepted: null,
      closedAs: null,
    },
  ]);
}

/** The first object that has a create's token and the right name is the one that it made. A later copy is not Sexton's. */
export function recogniseCreation(tables: Tables, { entry, body }: RecordOf<'observed'>): void {
  if (!body?.includes(MARKS.creation)) return;
  const token = digText(parseJson(body), 'metadata', 'annotations', MARKS.creation) ?? '';
  const intent = /^\d{1,16}@[\w:.-]{24}$/.test(token) ? rowOf(tables, 'generated', token) : undefined;
  if (intent?.address === addressOf(entry)) bind(tables, intent, entry.uid);
}

/** An object that has come and gone already stays gone. */
export function bind(tables: Tables, intent: Row<'generated'>, uid: string): void {
  tables.set('generated', intent.uid, []);
  tables.set('generated', uid, [
    { ...intent, uid, closedAs: rowOf(tables, 'objects', uid)?.goneAt ? 'gone' : null },
  ]);
}

/** Closes the creates that a read shows to have left nothing. Should one land after all, its token still counts. */
export function settleCreations(tables: Tables, { entry }: RecordOf<'read'>): void {
  if (entry.result !== 'absent' && entry.result !== 'present') return;
  if (!tables.rows('rules', WHOLE).some(({ ruleKind }) => ruleKind === GENERATE_RULE)) return;
  const { foundUid, basis, startedAt } = entry;
  // With no reply, an object that the watch has yet to show may be this very one.
  const isAnother = foundUid === null || rowOf(tables, 'objects', foundUid) !== undefined;
  for (const identity of tables.lookUp('generatedAt', addressOf(entry))) {
    const isAbsent =
      identity.answered === null
        ? isAnother && startedAt >= plus(identity.at, LANDS_WITHIN_MS)
        : foundUid !== identity.uid && basis >= identity.answered;
    if (isAbsent && isUnseen(tables, identity))
      updateRow(tables, 'generated', identity.uid, { closedAs: 'absent' });
  }
}
