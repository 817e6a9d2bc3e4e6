import { sameJson } from '../json/canonical-json.ts';
import type { JsonObject } from '../json/json.ts';
import { generatedKindsOf } from '../rules/rule-kinds.ts';
import type { RuleSpec } from '../rules/rule-schema.ts';
import type { Row } from '../tables/tables.ts';
import type { View } from '../tables/view.ts';
import type { Instant } from '../time/instant.ts';
import { GUARDS } from './guards/guard-table.ts';
import type { Link, Reason } from './verdict.ts';

export type ActiveRule = Row<'rules'> & { readonly spec: RuleSpec };

/** One object before one rule, at one basis and time. */
export interface Case {
  readonly view: View;
  readonly time: Instant;
  /** The version of the logic to decide by. */
  readonly decider: number;
  readonly object: Row<'objects'>;
  readonly body: JsonObject;
  readonly rule: ActiveRule;
  /** What this version of the rule last said about the object, in this epoch. */
  readonly standing: Row<'verdicts'> | undefined;
}

export function isActive(rule: Row<'rules'>): rule is ActiveRule {
  return rule.spec !== null && rule.problem === null;
}

/** The standing verdict, if it wanted the object for this same cause. Only then does its past count. */
export function precedent({ standing }: Case, link: Link | null | undefined): Row<'verdicts'> | undefined {
  return standing && sameJson(standing.link, link ?? null) ? standing : undefined;
}

/** Whether a guard does not apply to this kind of rule, or a person has approved the deletion in spite of it. */
export function isWaived(subject: Case, link: Link | null | undefined, reason: Reason): boolean {
  if (GUARDS[reason]?.['when' in subject.rule.spec ? 'cleanup' : 'generate'] === 'n/a') return true;
  return precedent(subject, link)?.waived.includes(reason) ?? false;
}

/** The kinds that a rule may take even though they go only when named. */
export function kindsNamedBy({ kinds, spec }: ActiveRule, object: Row<'objects'>): readonly string[] {
  return 'when' in spec ? kinds : [object.kind, ...generatedKindsOf(spec)];
}
