import { isActive } from '../decide/case.ts';
import { DECIDER_VERSION } from '../decide/decider-version.ts';
import type { Verdict } from '../decide/verdict.ts';
import { rowOf, ruleNamed, type View } from '../tables/view.ts';
import { appraise } from './appraise.ts';
import type { ListScope } from './census.ts';

/** The lists to make for a verdict: those that it waits for, that hold it, or that its deletion rests on. */
export function listsFor(view: View, { target, rule: name, action, since }: Verdict): ListScope[] {
  const [object, rule] = [rowOf(view, 'objects', target.uid), ruleNamed(view, name)];
  if (!object || !rule || !isActive(rule)) return [];
  const { missing, relied, failed, casualty } = appraise(
    { view, object, rule, decider: DECIDER_VERSION },
    since,
  );
  const holding = casualty?.scope ? [casualty.scope] : failed;
  const lists = { wait: missing, hold: holding, 'dry-run': relied, delete: relied, none: [] }[action];
  return lists.map(({ kind, namespace }) => ({ kind, namespace }));
}
