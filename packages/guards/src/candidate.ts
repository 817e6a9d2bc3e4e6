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

/** One object as one rule considers it, at one position in the log and one time. */
export interface Candidate {
  readonly view: View;
  readonly time: Instant;
  /** The version of the logic to decide by. */
  readonly decider: number;
  readonly object: Row<'objects'>;
  readonly body: JsonObject;
  readonly rule: ActiveRule;
  /** What this version of the rule last said about the object, in this epoch. */
  readonly previous: Row<'verdicts'> | undefined;
}

/** The rule's last verdict, if that had the same link. Its approval and attempts count only then. */
export function previousVerdict(
  { previous }: Candidate,
  link: Link | null | undefined,
): Row<'verdicts'> | undefined {
  return previous && sameJson(previous.link, link ?? null) ? previous : undefined;
}

/** Whether a guard does not apply to this kind of rule, or a person has approved the deletion in spite of it. */
export function isWaived(subject: Candidate, link: Link | null | undefined, reason: Reason): boolean {
  if (GUARDS[reason]?.['when' in subject.rule.spec ? 'cleanup' : 'generate'] === 'n/a') return true;
  return previousVerdict(subject, link)?.waived.includes(reason) ?? false;
}

/** The kinds that a rule counts as naming, for those that are deleted only when named. */
export function kindsNamedBy({ kinds, spec }: ActiveRule, object: Row<'objects'>): readonly string[] {
  return 'when' in spec ? kinds : [object.kind, ...generatedKindsOf(spec)];
}
