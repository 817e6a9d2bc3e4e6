import { hasChange, type Propagation, propagationAskedBy, type Verdict } from '@sexton/model';
import { bodyOf, ruleNamed, type View } from '@sexton/state';

/** Where a rule and an object disagree, the first of these that either asks for is used. */
const MOST_CAREFUL_FIRST: readonly Propagation[] = ['Orphan', 'Foreground', 'Background'];

/** What a request to delete must say about the object's dependents. */
export function propagationOf(
  view: View,
  { rule, target }: Pick<Verdict, 'rule'> & { readonly target: { readonly uid: string } },
  decider: number,
): Propagation {
  const ofRule = ruleNamed(view, rule)?.spec?.propagation ?? 'Background';
  const asked = hasChange(decider, 'limiting-marks') ? propagationAskedBy(bodyOf(view, target.uid)) : [];
  return MOST_CAREFUL_FIRST.find((each) => each === ofRule || asked.includes(each.toLowerCase())) ?? ofRule;
}
