import type { Candidate } from '@sexton/guards';
import {
  addressOf,
  budgetFor,
  canonicalJson,
  describeObject,
  digestOf,
  externalNameOf,
  homeOf,
  isJsonObject,
  type JsonObject,
  type ReconcileOutput,
  type Template,
} from '@sexton/model';
import { bodyOf, type GenerateRule, outputOf, type Row, reconciliationOf, type View } from '@sexton/state';
import { cloneOf } from './clone.ts';
import { failed, matchTrigger, type Stopped } from './match-trigger.ts';
import { type RenderContext, RenderError, type Rendered, render } from './render.ts';

/** What a rule wants for a trigger. A controller's resources are among the objects. */
export type DesiredState =
  | { readonly type: 'unmatched' }
  | (Stopped & { readonly source?: Row<'reconciliations'> })
  | {
      readonly type: 'objects';
      readonly objects: readonly Rendered[];
      readonly source?: Row<'reconciliations'>;
    };

const MISSING: Stopped = {
  type: 'stopped',
  reason: 'controller-missing',
  detail:
    'Sexton was started without this controller, so it leaves its objects as they are. Give --controller.',
};

/** Null if the log has no readable body for the trigger, or its controller has yet to run on it. */
export function desiredStateOf(
  { view, decider }: Pick<Candidate, 'view' | 'decider'>,
  rule: GenerateRule,
  object: Row<'objects'>,
): DesiredState | null {
  const body = bodyOf(view, object.uid);
  if (!isJsonObject(body)) return null;
  const { generate, clone = [], controller } = rule.spec;
  const context = {
    rule: rule.name,
    object,
    body,
    budget: budgetFor(decider),
    decider,
    isLiteral: !!controller,
  };
  const match = matchTrigger(view, rule, context);
  if (match.type !== 'matched') return match;
  if (!controller) {
    const home = homeOf(object);
    if (home === '' && clone.length > 0)
      return failed(`A ${object.kind} is in no namespace, so its clones have nowhere to go.`);
    // A source in the trigger's own namespace is there already.
    const clones = clone.flatMap((source) =>
      source.namespace === home ? [] : cloneOf(view, source, home, context),
    );
    return renderAll(view, generate, context, clones);
  }
  if (controller.hash === null) return MISSING;

  const source = reconciliationOf(view, object.uid, rule.name);
  if (!source) return null;
  const output = outputOf(source);
  if (!output) return { type: 'stopped', reason: 'reconcile-failed', detail: source.detail, source };
  const rendered = renderAll(view, output.objects, context);
  if (rendered.type === 'stopped') return { ...rendered, reason: 'reconcile-failed', source };
  return { type: 'objects', objects: [...rendered.objects, ...resourcesIn(output, context)], source };
}

function renderAll(
  view: View,
  templates: readonly Template[],
  context: RenderContext,
  clones: readonly Rendered[] = [],
): Exclude<DesiredState, { type: 'unmatched' }> {
  const objects: Rendered[] = [];
  for (const [index, template] of templates.entries()) {
    const result = render(view, template, index, context);
    if (result instanceof RenderError) {
      const place = context.isLiteral
        ? `objects[${index}] cannot be made.`
        : `generate[${index}] cannot be rendered.`;
      return failed(`${place} ${result.message}`);
    }
    objects.push(result);
  }
  objects.push(...clones);
  const addresses = objects.map(addressOf);
  const twin = objects.find((each, index) => addresses.indexOf(addressOf(each)) < index);
  if (!twin) return { type: 'objects', objects };
  return failed(
    `Two of its ${context.isLiteral ? 'objects are' : 'templates yield'} ${describeObject(twin)}.`,
  );
}

function resourcesIn({ resources }: ReconcileOutput, { rule, object }: RenderContext): Rendered[] {
  return Object.entries(resources).map(([name, spec]) => ({
    ...externalNameOf(rule, object, name, spec.resource),
    template: null,
    manifest: { spec } as JsonObject,
    digest: digestOf(canonicalJson(spec)),
  }));
}
