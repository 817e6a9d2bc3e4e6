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
import { rowOf, ruleNamed, type Tables, WHOLE } from '../tables/view.ts';

type Identity = Row<'generated'>;

/** From here on cleanup is owed, whatever becomes of the request, its sender or the trigger. */
export function intendCreation(
  tables: Tables,
  { entry, position, at }: LogRecord<AttemptOf<'generate'>>,
): void {
  const { trigger, rule, target, template, manifest } = entry;
  const uid = keyOfAttempt(position, at);
  tables.set('generated', uid, [
    {
      uid,
      ...nameOf(target),
      address: addressOf(target),
      rule,
      template: template ?? 0,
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

/** A token is spent on the first object that bears it under the right name. A later copy is nobody's. */
export function recogniseCreation(tables: Tables, { entry, body }: RecordOf<'observed'>): void {
  if (!body?.includes(MARKS.creation)) return;
  const token = digText(parseJson(body), 'metadata', 'annotations', MARKS.creation) ?? '';
  const intent = /^\d{1,16}@[\w:.-]{24}$/.test(token) ? rowOf(tables, 'generated', token) : undefined;
  if (intent?.address === addressOf(entry)) bind(tables, intent, entry.uid);
}

/** An object that has come and gone already stays gone. */
export function bind(tables: Tables, intent: Identity, uid: string): void {
  tables.set('generated', intent.uid, []);
  tables.set('generated', uid, [
    { ...intent, uid, closedAs: rowOf(tables, 'objects', uid)?.goneAt ? 'gone' : null },
  ]);
}

export function updateIdentity(
  tables: Tables,
  uid: string,
  change: (known: Identity) => Partial<Identity>,
): void {
  const known = rowOf(tables, 'generated', uid);
  if (known) tables.set('generated', uid, [{ ...known, ...change(known) }]);
}

export function letGo(tables: Tables, uid: string): void {
  updateIdentity(tables, uid, () => ({ ruleInstance: null }));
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
      updateIdentity(tables, identity.uid, () => ({ closedAs: 'absent' }));
  }
}
