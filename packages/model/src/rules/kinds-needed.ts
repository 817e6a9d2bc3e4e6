import { linkSourceNamed } from '../conventions/policies.ts';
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
  const policies = linkSourceNamed(whenOf(spec).triggerGone?.from)?.policyKinds ?? [];
  return [...kinds, ...generatedKindsOf(spec), ...policies];
}
