import { addressOf, boundedKey, type ObjectName } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import type { View } from './tables/view.ts';

/** The slot of one object that a rule wants. */
export function slotOf(rule: string, name: ObjectName): string {
  return boundedKey(`${rule}/${addressOf(name)}`);
}

export function writeIn(view: View, trigger: string, slot: string): Row<'writes'> | undefined {
  return view.rows('writes', trigger).find((row) => row.slot === slot);
}

export function writeAttemptIn(view: View, trigger: string, slot: string): Row<'write_attempts'> | undefined {
  return view.rows('write_attempts', trigger).find((row) => row.slot === slot);
}
