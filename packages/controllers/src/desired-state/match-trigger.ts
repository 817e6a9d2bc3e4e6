import { type Budget, type JsonObject, matchesRule, type WriteReason } from '@sexton/model';
import { type GenerateRule, isInSelectedNamespace, lineageOf, type Row, type View } from '@sexton/state';

/** While a rule is `stopped` at a trigger, nothing of theirs is created, changed or deleted. */
export interface Stopped {
  readonly type: 'stopped';
  readonly reason: WriteReason;
  readonly detail: string;
}

export type TriggerMatch = { readonly type: 'matched' } | { readonly type: 'unmatched' } | Stopped;

/** Whether an object is a trigger of a rule. */
export function matchTrigger(
  view: View,
  { name, kinds, spec, removed }: GenerateRule,
  trigger: { readonly object: Row<'objects'>; readonly body: JsonObject; readonly budget: Budget },
): TriggerMatch {
  const { object, budget } = trigger;
  const isCandidate = !removed && kinds.includes(object.kind);
  const isSelected = isCandidate && isInSelectedNamespace(view, spec.match, object);
  const matches = isSelected !== false && matchesRule(spec.match, trigger, budget);
  if (!matches) return { type: 'unmatched' };
  if (!isSelected)
    return failed(`Sexton does not see the Namespace ${object.namespace}, whose labels the rule goes by.`);
  if (matches !== true) return failed(matches.detail);

  const lineage = lineageOf(view, object.uid);
  if (!lineage.includes(name)) return { type: 'matched' };
  const circle = [...lineage.slice(lineage.indexOf(name)), name].join(' → ');
  const detail = `The rule would trigger itself (${circle}), and so goes no further. Narrow its match.`;
  return { type: 'stopped', reason: 'loop', detail };
}

export function failed(detail: string): Stopped {
  return { type: 'stopped', reason: 'template-failed', detail };
}
