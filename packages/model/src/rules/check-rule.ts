import { z } from 'zod';
import { budgetFor } from '../cel/budget.ts';
import { METADATA_FIELDS } from '../cel/shapes.ts';
import { dig, isJsonObject, type Json } from '../json/json.ts';
import { DECIDER_VERSION } from '../records/decider-version.ts';
import { clip } from '../text/clip.ts';
import { didYouMean } from '../text/suggest.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';
import { crossFieldErrors } from './cross-field-errors.ts';
import { RULE_MANIFESTS, type RuleSpec } from './rule-schema.ts';
import { ruleStatus } from './rule-status.ts';
import { unknownFields } from './unknown-fields.ts';

export type CheckedRule =
  | { readonly type: 'valid'; readonly name: string; readonly spec: RuleSpec }
  | { readonly type: 'invalid'; readonly errors: readonly FieldError[] };

/** Every object is tested against each of them. `matchExpressions` has the same limit. */
const MAX_LABELS = 100;
const MAX_ERRORS = 100;

/** Checks a manifest against everything but the cluster's kinds. */
export function checkRule(manifest: unknown): CheckedRule {
  for (const holder of [
    ['match', 'selector'],
    ['match', 'namespaceSelector'],
    ['when', 'triggerGone'],
  ]) {
    const path = ['spec', ...holder, 'matchLabels'];
    const labels = dig(manifest as Json, ...path);
    if (isJsonObject(labels) && Object.keys(labels).length > MAX_LABELS)
      return invalid([{ path, message: `Too large: the limit is ${MAX_LABELS} labels.` }]);
  }
  const isGenerate = isJsonObject(manifest) && String(manifest.kind).toLowerCase() === 'generaterule';
  const schema = RULE_MANIFESTS[isGenerate ? 'GenerateRule' : 'CleanupRule'];
  const parsed = schema.safeParse(withChoicesInTheirCase(schema, manifest), { reportInput: true });
  if (!parsed.success) {
    // The fields of some other kind of manifest are not worth listing one by one.
    const wrongKind = parsed.error.issues.filter(({ path }) => path[0] === 'kind');
    return invalid(explainIssues(schema, wrongKind.length > 0 ? wrongKind : parsed.error.issues));
  }
  const { metadata, spec, status } = parsed.data;
  const errors = firstOf(
    // A field of the spec that is indented wrongly can land in either of these.
    unknownFields(metadata, Object.keys(METADATA_FIELDS), ['metadata']),
    unknownFields(status, Object.keys(ruleStatus.shape), ['status']),
    crossFieldErrors(spec, budgetFor(DECIDER_VERSION)),
  );
  return errors.length > 0 ? invalid(errors) : { type: 'valid', name: metadata.name, spec };
}

function invalid(errors: Iterable<FieldError>): CheckedRule {
  return { type: 'invalid', errors: firstOf(errors) };
}

function firstOf(...sources: Iterable<FieldError>[]): FieldError[] {
  const errors: FieldError[] = [];
  for (const source of sources)
    for (const error of source) if (errors.push(error) === MAX_ERRORS) return errors;
  return errors;
}

/** `mode: enforce` can mean only one thing. */
function withChoicesInTheirCase(schema: z.ZodType, manifest: unknown): unknown {
  const issues = schema.safeParse(manifest, { reportInput: true }).error?.issues ?? [];
  return issues
    .filter((issue) => issue.code === 'invalid_value')
    .slice(0, 2 * MAX_ERRORS)
    .reduce((corrected, { path, input, values }) => {
      const meant = values.find(
        (value) => typeof input === 'string' && String(value).toLowerCase() === input.toLowerCase(),
      );
      return meant === undefined ? corrected : withValueAt(corrected, path, meant);
    }, manifest);
}

function withValueAt(node: unknown, [step, ...rest]: readonly PropertyKey[], value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValueAt((node as Record<PropertyKey, unknown>)[step], rest, value);
  return Array.isArray(node) ? node.with(Number(step), child) : { ...(node as object), [step]: child };
}

export function* explainIssues(
  schema: z.ZodType,
  issues: readonly z.core.$ZodIssue[],
): Generator<FieldError> {
  for (const issue of issues) {
    const path = issue.path.filter((step) => typeof step !== 'symbol');
    if (issue.code === 'unrecognized_keys') yield* unknownFields(issue.input, fieldsAt(schema, path), path);
    else yield { path, message: describe(issue) };
  }
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  string: 'text',
  int: 'a whole number',
  boolean: 'true or false',
  number: 'a number',
};

function describe(issue: z.core.$ZodIssue): string {
  const { input } = issue;
  const found = typeof input === 'object' ? '' : `, not ${clip(JSON.stringify(String(input)), 80)}`;
  switch (issue.code) {
    case 'invalid_value': {
      const choices = issue.values.map(String);
      if (input === undefined) return `This field is required. Write ${choices.join(' or ')}.`;
      return `Expected ${choices.join(' or ')}${found}.${didYouMean(String(input), choices)}`;
    }
    case 'invalid_type': {
      const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (input === undefined) return 'This field is required.';
      if (input === null) return `This field is empty. Expected ${expected}.`;
      if (issue.expected !== 'string' || typeof input === 'object') return `Expected ${expected}${found}.`;
      const isDuration = ['grace', 'after', 'per', 'for'].includes(String(issue.path.at(-1)));
      return isDuration
        ? `Expected a duration with a unit, such as ${input}s.`
        : `Expected text. Write "${input}".`;
    }
    case 'invalid_key':
      return issue.issues[0]?.message ?? issue.message;
    case 'too_small':
      return issue.origin === 'number'
        ? `Expected ${issue.minimum} or more.`
        : 'This field must not be empty.';
    case 'too_big':
      return `Too large: the limit is ${issue.maximum}${{ string: ' characters', array: ' items' }[issue.origin as string] ?? ''}.`;
    default:
      return issue.message;
  }
}

function fieldsAt(root: z.ZodType, path: FieldPath): string[] {
  const unwrap = (schema: unknown): unknown =>
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? schema.unwrap() : schema;
  let schema: unknown = root;
  for (const step of path) {
    if (schema instanceof z.ZodObject) schema = unwrap(schema.shape[step]);
    else if (schema instanceof z.ZodArray) schema = schema.element;
  }
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
}
