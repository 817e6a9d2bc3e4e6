import { addressOf, boundedKey, type ObjectName, type Outcome, SLOTS } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { replaceRow, type Tables, type View } from './tables/view.ts';

/** The slot of one object that a rule wants. */
export function slotOf(rule: string, name: ObjectName): string {
  return boundedKey(`${rule}/${addressOf(name)}`);
}

export function writeIn(view: View, trigger: string, slot: string): Row<'writes'> | undefined {
  return view.rows('writes', trigger).find((row) => row.slot === slot);
}

export function attemptIn(view: View, uid: string, slot: string): Row<'attempts'> | undefined {
  return view.rows('attempts', uid).find((row) => row.slot === slot);
}

/** The latest attempt to delete an object, by a rule or a teardown. */
export function deleteAttemptOn(view: View, uid: string): Row<'attempts'> | undefined {
  return attemptIn(view, uid, SLOTS.delete);
}

export function clearAttempt(tables: Tables, uid: string, slot: string): void {
  replaceRow(tables, 'attempts', uid, (each) => each.slot === slot);
}

/** The attempt that an outcome is for, unless it has one already. */
export function openAttemptFor(
  view: View,
  { uid, slot, attempt }: Pick<Outcome, 'uid' | 'slot' | 'attempt'>,
): Row<'attempts'> | undefined {
  const row = attemptIn(view, uid, slot);
  return row?.position === attempt && row.result === null ? row : undefined;
}
