import type { Snapshot } from '@sexton/engine';
import { controllerIn } from '@sexton/model';
import type { Row } from '@sexton/state';

/** The log records a controller as a rule, but its author does not think of it as one. */
export function nounOf(rule: Row<'rules'> | undefined): 'controller' | 'rule' {
  return controllerIn(rule?.spec ?? null) ? 'controller' : 'rule';
}

/** `rule orphans`, or `controller team-storage`. */
export async function describeRule(snapshot: Snapshot, name: string): Promise<string> {
  const [rule] = await snapshot.select('rules', { where: { name } });
  return `${nounOf(rule)} ${name}`;
}
