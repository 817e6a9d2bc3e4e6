import type { Candidate } from '@sexton/guards';
import { addressOf, budgetFor, describeObject, isJsonObject, matchesRule } from '@sexton/model';
import { bodyOf, type GenerateRule, isInSelectedNamespace, lineageOf, type Row } from '@sexton/state';
import { RenderError, type Rendered, render } from './render.ts';

/** What a rule wants for a trigger. While it is `stopped`, nothing of theirs is created, changed or deleted. */
export type DesiredState =
  | { readonly type: 'unmatched' }
  | { readonly type: 'stopped'; readonly reason: 'template-failed' | 'loop'; readonly detail: string }
  | { readonly type: 'objects'; readonly objects: readonly Rendered[] };

/** Null if the log has no readable body for the trigger. */
export function desiredStateOf(
  { view, decider }: Pick<Candidate, 'view' | 'decider'>,
  { name, kinds, spec, removed }: GenerateRule,
  object: Row<'objects'>,
): DesiredState | null {
  const body = bodyOf(view, object.uid);
  if (!isJsonObject(body)) return null;
  const context = { rule: name, object, body, budget: budgetFor(decider), decider };
  const isCandidate = !removed && kinds.includes(object.kind);
  const isSelected = isCandidate && isInSelectedNamespace(view, spec.match, object);
  const matches = isSelected !== false && matchesRule(spec.match, context, context.budget);
  if (!matches) return { type: 'unmatched' };
  if (!isSelected)
    return failed(`Sexton does not see the Namespace ${object.namespace}, whose labels the rule goes by.`);
  if (matches !== true) return failed(matches.detail);

  const lineage = lineageOf(view, object.uid);
  if (lineage.includes(name)) {
    const circle = [...lineage.slice(lineage.indexOf(name)), name].join(' → ');
    const detail = `The rule would trigger itself (${circle}), and so goes no further. Narrow its match.`;
    return { type: 'stopped', reason: 'loop', detail };
  }

  const objects: Rendered[] = [];
  for (const [index, template] of spec.generate.entries()) {
    const result = render(view, template, index, context);
    if (result instanceof RenderError)
      return failed(`generate[${index}] cannot be rendered. ${result.message}`);
    objects.push(result);
  }
  const addresses = objects.map(addressOf);
  const twin = objects.find((each, index) => addresses.indexOf(addressOf(each)) < index);
  return twin ? failed(`Two of its templates yield ${describeObject(twin)}.`) : { type: 'objects', objects };
}

function failed(detail: string): DesiredState {
  return { type: 'stopped', reason: 'template-failed', detail };
}
