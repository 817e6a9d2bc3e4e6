import type { Candidate } from '@sexton/guards';
import {
  annotate,
  type Budget,
  canonicalJson,
  clip,
  describeObject,
  digestOf,
  evaluateScalar,
  hasChange,
  homeOf,
  isJsonObject,
  type Json,
  type JsonObject,
  type KindInfo,
  kindOf,
  MARKS,
  MAX_MANIFEST_LENGTH,
  misspelling,
  NAMESPACE_NAME,
  OBJECT_NAME,
  type ObjectName,
  OWN_METADATA,
  pathsFor,
  piecesOf,
  type RedactedField,
  secretIn,
  secretsByFirstCheck,
  type Target,
  type Template,
  type WriteFinding,
} from '@sexton/model';
import { kindNamed, rowOf, type View, WHOLE } from '@sexton/state';

/** What a template comes to for one trigger. */
export interface Rendered extends ObjectName {
  /** The template's index in its rule. Null for a clone, and for what a controller returned. */
  readonly template: number | null;
  readonly manifest: JsonObject;
  readonly digest: string;
  /** For a clone: its source and the record of that version, or else why it cannot be copied now. */
  readonly copyOf?: { readonly target: Target; readonly position: number };
  readonly obstacle?: WriteFinding;
}

/** One rule, applied to one trigger. All of the rule's expressions share the budget. */
export interface RenderContext extends Pick<Candidate, 'object' | 'body' | 'decider'> {
  readonly rule: string;
  readonly budget: Budget;
  /** What a controller returns has no placeholders, whatever its text looks like. */
  readonly isLiteral: boolean;
}

/** Its message can follow "it cannot be rendered:". */
export class RenderError extends Error {}

type Manifest = JsonObject & { metadata: JsonObject };

interface Result {
  readonly from: readonly unknown[];
  readonly outcome: Rendered | RenderError;
  readonly spent: number;
}

/** A trigger and each of its downstreams ask for the same result. It holds while the rows that it came from do. */
const results = new WeakMap<JsonObject, WeakMap<Template, Result>>();

export function render(
  view: View,
  template: Template,
  index: number,
  context: RenderContext,
): Result['outcome'] {
  const { rule, body, budget, decider } = context;
  const info = kindNamed(view, kindOf(template.apiVersion, template.kind));
  const redactedFields = rowOf(view, 'cluster', WHOLE)?.redactedFields;
  const from = [info, redactedFields, rule, index, decider, budget.spent];
  let result = results.get(body)?.get(template);
  if (!result?.from.every((each, place) => each === from[place])) {
    let outcome: Result['outcome'];
    try {
      outcome = {
        template: context.isLiteral ? null : index,
        ...renderAfresh(template, info, redactedFields ?? [], context),
      };
    } catch (error) {
      if (!(error instanceof RenderError)) throw error;
      outcome = error;
    }
    result = { from, outcome, spent: budget.spent };
    results.set(body, (results.get(body) ?? new WeakMap()).set(template, result));
  }
  budget.spent = result.spent;
  return result.outcome;
}

/** Placeholders are filled in within the parsed template, a value at a time, so none can change its shape. */
function renderAfresh(
  template: Template,
  info: KindInfo | undefined,
  redactedFields: readonly RedactedField[],
  context: RenderContext,
): Omit<Rendered, 'template'> {
  const { rule, object: trigger, decider } = context;
  const kind = kindOf(template.apiVersion, template.kind);
  const fault = info ? misspelling(template, info) : `The cluster has no ${kind}.`;
  if (fault) throw new RenderError(fault);

  const { status: _, metadata: given, ...rest } = template;
  const metadata = Object.fromEntries(Object.entries(given).filter(([key]) => OWN_METADATA.includes(key)));
  const manifest = fill({ ...rest, metadata } as JsonObject, context) as Manifest;
  const name = String(manifest.metadata.name);
  const namespace = info?.namespaced ? String(manifest.metadata.namespace ?? homeOf(trigger)) : '';
  if (!OBJECT_NAME.test(name)) throw new RenderError(`"${clip(name, 80)}" cannot be an object's name.`);
  if (info?.namespaced && namespace === '')
    throw new RenderError('It has no namespace, and nor has its trigger.');
  if (info?.namespaced && !NAMESPACE_NAME.test(namespace))
    throw new RenderError(`"${clip(namespace, 80)}" cannot be a namespace.`);

  const { namespace: _given, ...others } = manifest.metadata;
  manifest.metadata = { ...others, name, ...(namespace !== '' && { namespace }) };
  annotate(manifest, { [MARKS.generatedBy]: rule, [MARKS.generatedFor]: describeObject(trigger) });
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
function fill(value: Json, context: RenderContext): Json {
  if (typeof value === 'string')
    return !context.isLiteral && value.includes('${') ? fillText(value, context) : value;
  if (Array.isArray(value)) return value.map((item) => fill(item, context));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, fill(item, context)]])),
  );
}

/** A value that is one placeholder and nothing else keeps the placeholder's type. */
function fillText(value: string, { object, body, budget }: RenderContext): Json {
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
