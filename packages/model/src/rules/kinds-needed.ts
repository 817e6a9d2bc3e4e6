import { POLICY_KINDS } from '../conventions/kyverno-policy.ts';
import type { Kind } from '../kinds/kind.ts';
import { generatedKindsOf } from './rule-kinds.ts';
import { type RuleSpec, whenOf } from './rule-schema.ts';

export interface ResolvedRule {
  readonly spec: RuleSpec;
  /** What `match.kinds` came to. */
  readonly kinds: readonly Kind[];
}

/** The kinds that have to be watched for a rule, as far as the rule itself says. Its objects name their triggers'. */
export function kindsNeededBy({ spec, kinds }: ResolvedRule): Kind[] {
  const policies = whenOf(spec).triggerGone?.from === 'Kyverno' ? POLICY_KINDS : [];
  return [...kinds, ...generatedKindsOf(spec), ...policies];
}
