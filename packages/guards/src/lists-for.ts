import { DECIDER_VERSION, type Verdict } from '@sexton/model';
import { isActive, rowOf, ruleNamed, type View } from '@sexton/state';
import { confirmByLists } from './confirming-lists.ts';
import { measureBlastRadius } from './radius/blast-radius.ts';
import type { ListScope } from './radius/recorded-inventory.ts';

/** The lists to make for a verdict: those that it waits for, that hold it, or that its deletion rests on. */
export function listsFor(view: View, { target, rule: name, action, since, link }: Verdict): ListScope[] {
  const [object, rule] = [rowOf(view, 'objects', target.uid), ruleNamed(view, name)];
  if (!object || !rule || !isActive(rule)) return [];
  const radius = measureBlastRadius({ view, object, rule, decider: DECIDER_VERSION }, since);
  const confirmation = confirmByLists(view, { rule, object, link }, since);
  const missing = [...radius.missing, ...confirmation.missing];
  const relied = [...radius.relied, ...confirmation.relied];
  const holding = radius.kept?.item.list
    ? [radius.kept.item.list]
    : [...radius.failed, confirmation.against?.list ?? []].flat();
  const lists = { wait: missing, hold: holding, 'dry-run': relied, delete: relied, none: [] }[action];
  return lists.map(({ kind, namespace }) => ({ kind, namespace }));
}
