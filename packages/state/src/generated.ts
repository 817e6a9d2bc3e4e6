import type { Row } from './tables/tables.ts';
import { rowOf, ruleNamed, type View } from './tables/view.ts';

/** Whether its rule manages it. A rule does not manage what it has let go, or what was orphaned when it was removed. */
export function isManaged(
  view: View,
  { rule, ruleInstance }: Pick<Row<'generated'>, 'rule' | 'ruleInstance'>,
): boolean {
  return ruleInstance !== null && ruleNamed(view, rule)?.instance === ruleInstance;
}

/** Sexton has asked for it, and the watch has not shown it. It may exist or not. */
export function isUnseen(view: View, { uid }: Row<'generated'>): boolean {
  return rowOf(view, 'objects', uid) === undefined;
}

/** A trigger's downstreams that exist or may, and that a rule manages, the oldest first. */
export function downstreamsOf(view: View, triggerUid: string): Row<'generated'>[] {
  return view
    .lookUp('generatedFor', triggerUid)
    .filter((identity) => isManaged(view, identity))
    .sort((a, b) => a.attempt - b.attempt);
}

/** The rules through which an object came to be, the first one first. */
export function lineageOf(view: View, uid: string): readonly string[] {
  return rowOf(view, 'generated', uid)?.lineage ?? [];
}
