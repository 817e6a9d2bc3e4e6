import { budgetFor } from '../cel/budget.ts';
import { evaluateCondition } from '../cel/evaluate.ts';
import { type ActiveRule, isActive } from '../decide/case.ts';
import { unanswered } from '../decide/unanswered.ts';
import { describeObject } from '../objects/describe.ts';
import { addressOf } from '../objects/identity.ts';
import { matchesScope } from '../rules/match.ts';
import type { GenerateSpec } from '../rules/rule-schema.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf, type View } from '../tables/view.ts';
import { RenderError, type Rendered, render, type Trigger } from './render.ts';

export type GenerateRule = ActiveRule & { readonly spec: GenerateSpec };

/** What a rule wants for a trigger. While it is `stopped`, nothing of theirs is created, changed or deleted. */
export type Wish =
  | { readonly type: 'unmatched' }
  | { readonly type: 'stopped'; readonly reason: 'template-failed' | 'loop'; readonly detail: string }
  | { readonly type: 'objects'; readonly objects: readonly Rendered[] };

export function isGenerating(rule: Row<'rules'>): rule is GenerateRule {
  return isActive(rule) && 'generate' in rule.spec;
}

export function wishOf(
  view: View,
  { name, kinds, spec, removed }: GenerateRule,
  trigger: Trigger,
  decider: number,
): Wish {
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

/** The rules through which an object came to be, the first one first. */
export function lineageOf(view: View, uid: string): readonly string[] {
  return rowOf(view, 'generated', uid)?.lineage ?? [];
}

function failed(detail: string): Wish {
  return { type: 'stopped', reason: 'template-failed', detail };
}
