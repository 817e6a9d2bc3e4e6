import {
  addressOf,
  budgetFor,
  describeObject,
  evaluateCondition,
  matchesScope,
  unanswered,
} from '@sexton/model';
import { type GenerateRule, lineageOf, type View } from '@sexton/state';
import { RenderError, type Rendered, render, type Trigger } from './render.ts';

/** What a rule wants for a trigger. While it is `stopped`, nothing of theirs is created, changed or deleted. */
export type DesiredState =
  | { readonly type: 'unmatched' }
  | { readonly type: 'stopped'; readonly reason: 'template-failed' | 'loop'; readonly detail: string }
  | { readonly type: 'objects'; readonly objects: readonly Rendered[] };

export function desiredStateOf(
  view: View,
  { name, kinds, spec, removed }: GenerateRule,
  trigger: Trigger,
  decider: number,
): DesiredState {
  const { object, body } = trigger;
  if (removed || !kinds.includes(object.kind) || !matchesScope(spec.match, body))
    return { type: 'unmatched' };
  const budget = budgetFor(decider);
  const condition = spec.match.condition
    ? evaluateCondition(spec.match.condition, body, object.redacted, budget)
    : null;
  if (condition?.type === 'value' && !condition.value) return { type: 'unmatched' };
  if (condition && condition.type !== 'value') return failed(unanswered('condition', condition).detail);

  const lineage = lineageOf(view, object.uid);
  if (lineage.includes(name)) {
    const circle = [...lineage.slice(lineage.indexOf(name)), name].join(' → ');
    const detail = `The rule would trigger itself (${circle}), and so goes no further. Narrow its match.`;
    return { type: 'stopped', reason: 'loop', detail };
  }

  const objects: Rendered[] = [];
  for (const [index, template] of spec.generate.entries()) {
    try {
      objects.push(render(view, name, template, index, trigger, budget, decider));
    } catch (error) {
      if (!(error instanceof RenderError)) throw error;
      return failed(`generate[${index}] cannot be rendered. ${error.message}`);
    }
  }
  const addresses = objects.map(addressOf);
  const twin = objects.find((each, index) => addresses.indexOf(addressOf(each)) < index);
  return twin ? failed(`Two of its templates yield ${describeObject(twin)}.`) : { type: 'objects', objects };
}

function failed(detail: string): DesiredState {
  return { type: 'stopped', reason: 'template-failed', detail };
}
