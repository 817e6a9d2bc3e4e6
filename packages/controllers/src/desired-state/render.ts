import {
  annotate,
  type Budget,
  canonicalJson,
  clip,
  describeObject,
  digestOf,
  evaluateScalar,
  hasChange,
  isJsonObject,
  type Json,
  type JsonObject,
  type KindInfo,
  kindOf,
  MARKS,
  MAX_MANIFEST_LENGTH,
  misspelling,
  NAMESPACE,
  NAMESPACE_NAME,
  OBJECT_NAME,
  type ObjectName,
  OWN_METADATA,
  pathsFor,
  piecesOf,
  type RedactedField,
  secretIn,
  secretsByFirstCheck,
  type Template,
} from '@sexton/model';
import { kindNamed, type Row, rowOf, type View, WHOLE } from '@sexton/state';

/** What a template comes to for one trigger. */
export interface Rendered extends ObjectName {
  /** The template's index in its rule. */
  readonly template: number;
  readonly manifest: JsonObject;
  readonly digest: string;
}

export interface Trigger {
  readonly object: Row<'objects'>;
  readonly body: JsonObject;
}

/** Its message can follow "it cannot be rendered:". */
export class RenderError extends Error {}

interface Result {
  readonly from: readonly unknown[];
  readonly outcome: Rendered | RenderError;
  readonly spent: number;
}

/** A trigger and each of its downstreams ask for the same result. It holds while the rows that it came from do. */
const results = new WeakMap<JsonObject, WeakMap<Template, Result>>();

export function render(
  view: View,
  rule: string,
  template: Template,
  index: number,
  trigger: Trigger,
  budget: Budget,
  decider: number,
): Rendered {
  const info = kindNamed(view, kindOf(template.apiVersion, template.kind));
  const redactedFields = rowOf(view, 'cluster', WHOLE)?.redactedFields;
  const from = [info, redactedFields, rule, index, decider, budget.spent];
  let result = results.get(trigger.body)?.get(template);
  if (!result?.from.every((each, place) => each === from[place])) {
    const outcome = orRenderError(() => ({
      template: index,
      ...renderAfresh(rule, template, trigger, info, redactedFields ?? [], budget, decider),
    }));
    result = { from, outcome, spent: budget.spent };
    results.set(trigger.body, (results.get(trigger.body) ?? new WeakMap()).set(template, result));
  }
  budget.spent = result.spent;
  if (result.outcome instanceof RenderError) throw result.outcome;
  return result.outcome;
}

function orRenderError(run: () => Rendered): Rendered | RenderError {
  try {
    return run();
  } catch (error) {
    if (error instanceof RenderError) return error;
    throw error;
  }
}

/** Placeholders are filled in within the parsed template, a value at a time, so none can change its shape. */
function renderAfresh(
  rule: string,
  template: Template,
  trigger: Trigger,
  info: KindInfo | undefined,
  redactedFields: readonly RedactedField[],
  budget: Budget,
  decider: number,
): Omit<Rendered, 'template'> {
  const kind = kindOf(template.apiVersion, template.kind);
  const fault = info ? misspelling(template, info) : `The cluster has no ${kind}.`;
  if (fault) throw new RenderError(fault);

  const { status: _, metadata: given, ...rest } = template;
  const metadata = Object.fromEntries(Object.entries(given).filter(([key]) => OWN_METADATA.includes(key)));
  const manifest = fill({ ...rest, metadata } as JsonObject, trigger, budget) as JsonObject & {
    metadata: JsonObject;
  };
  const home = trigger.object.kind === NAMESPACE ? trigger.object.name : trigger.object.namespace;
  const name = String(manifest.metadata.name);
  const namespace = info?.namespaced ? String(manifest.metadata.namespace ?? home) : '';
  if (!OBJECT_NAME.test(name)) throw new RenderError(`"${clip(name, 80)}" cannot be an object's name.`);
  if (info?.namespaced && !NAMESPACE_NAME.test(namespace))
    throw new RenderError(
      namespace === ''
        ? 'It has no namespace, and nor has its trigger.'
        : `"${clip(namespace, 80)}" cannot be a namespace.`,
    );

  const { namespace: _given, ...others } = manifest.metadata;
  manifest.metadata = { ...others, name, ...(namespace !== '' && { namespace }) };
  annotate(manifest, { [MARKS.generatedBy]: rule, [MARKS.generatedFor]: describeObject(trigger.object) });
  const text = canonicalJson(manifest);
  if (text.length > MAX_MANIFEST_LENGTH) throw new RenderError('It comes to over 256 KB.');
  // Drift could not be seen in a value that is redacted. So what counts as a secret is part of this verdict.
  const secret = hasChange(decider, 'secret-shapes')
    ? secretIn(manifest, redactedFields)
    : secretsByFirstCheck(structuredClone(manifest), pathsFor(kind, redactedFields))[0];
  if (secret !== undefined) throw new RenderError(`${secret} would hold a secret value.`);
  return { kind, namespace, name, manifest, digest: digestOf(text) };
}

/** As in a manifest that kubectl sends, a field that is null is one that is not set. */
function fill(value: Json, trigger: Trigger, budget: Budget): Json {
  if (typeof value === 'string') return value.includes('${') ? fillText(value, trigger, budget) : value;
  if (Array.isArray(value)) return value.map((item) => fill(item, trigger, budget));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) =>
      item === null ? [] : [[key, fill(item, trigger, budget)]],
    ),
  );
}

/** A value that is one placeholder and nothing else keeps the placeholder's type. */
function fillText(value: string, { object, body }: Trigger, budget: Budget): Json {
  let length = 0;
  const parts = (piecesOf(value) ?? []).map((piece) => {
    if ('text' in piece) return piece.text;
    const result = evaluateScalar(piece.expression, body, object.redacted, budget);
    const placeholder = `\${${clip(piece.expression, 100)}}`;
    if (result.type === 'error') throw new RenderError(`${placeholder} failed: ${result.message}.`);
    if (result.type === 'redacted')
      throw new RenderError(`${placeholder} reads ${result.pointer}, whose value Sexton does not store.`);
    length += String(result.value).length;
    if (length > MAX_MANIFEST_LENGTH) throw new RenderError('It comes to over 256 KB.');
    return result.value;
  });
  return parts.length === 1 ? (parts[0] ?? '') : parts.join('');
}
