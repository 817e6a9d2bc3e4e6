import { DECIDER_VERSION, type Verdict } from '@sexton/model';
import { isActive, rowOf, ruleNamed, type View } from '@sexton/state';
import { measureBlastRadius } from './blast-radius.ts';
import type { ListScope } from './recorded-inventory.ts';

/** The lists to make for a verdict: those that it waits for, that hold it, or that its deletion rests on. */
export function listsFor(view: View, { target, rule: name, action, since }: Verdict): ListScope[] {
  const [object, rule] = [rowOf(view, 'objects', target.uid), ruleNamed(view, name)];
  if (!object || !rule || !isActive(rule)) return [];
  const { missing, relied, failed, kept } = measureBlastRadius(
    { view, object, rule, decider: DECIDER_VERSION },
    since,
  );
  const holding = kept?.item.list ? [kept.item.list] : failed;
  const lists = { wait: missing, hold: holding, 'dry-run': relied, delete: relied, none: [] }[action];
  return lists.map(({ kind, namespace }) => ({ kind, namespace }));
}
