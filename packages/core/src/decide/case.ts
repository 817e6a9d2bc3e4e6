import type { JsonObject } from '../json/json.ts';
import type { RuleSpec } from '../rules/rule-schema.ts';
import type { Row } from '../tables/tables.ts';
import type { View } from '../tables/view.ts';
import type { Instant } from '../time/instant.ts';

export type ActiveRule = Row<'rules'> & { readonly spec: RuleSpec };

/** One object before one rule, at one basis and time. */
export interface Case {
  readonly view: View;
  readonly time: Instant;
  readonly object: Row<'objects'>;
  readonly body: JsonObject;
  readonly rule: ActiveRule;
  /** What this version of the rule last said about the object, in this epoch. */
  readonly standing: Row<'verdicts'> | undefined;
}

export function isActive(rule: Row<'rules'>): rule is ActiveRule {
  return rule.spec !== null && rule.problem === null;
}
