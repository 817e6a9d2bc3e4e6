import {
  GUARDS,
  generatedKindsOf,
  type Instant,
  type JsonObject,
  type Link,
  type Reason,
  sameJson,
} from '@sexton/model';
import type { ActiveRule, Row, View } from '@sexton/state';

/** One object before one rule, at one basis and time. */
export interface Candidate {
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

/** The standing verdict, if it wanted the object for this same cause. Only then does its past count. */
export function previousVerdict(
  { standing }: Candidate,
  link: Link | null | undefined,
): Row<'verdicts'> | undefined {
  return standing && sameJson(standing.link, link ?? null) ? standing : undefined;
}

/** Whether a guard does not apply to this kind of rule, or a person has approved the deletion in spite of it. */
export function isWaived(subject: Candidate, link: Link | null | undefined, reason: Reason): boolean {
  if (GUARDS[reason]?.['when' in subject.rule.spec ? 'cleanup' : 'generate'] === 'n/a') return true;
  return previousVerdict(subject, link)?.waived.includes(reason) ?? false;
}

/** The kinds that a rule may take even though they go only when named. */
export function kindsNamedBy({ kinds, spec }: ActiveRule, object: Row<'objects'>): readonly string[] {
  return 'when' in spec ? kinds : [object.kind, ...generatedKindsOf(spec)];
}
