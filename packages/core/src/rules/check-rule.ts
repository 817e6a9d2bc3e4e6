import { z } from 'zod';
import { checkExpression } from '../cel/check.ts';
import { templateErrors } from '../generate/check-template.ts';
import { isJsonObject } from '../json/json.ts';
import { clip } from '../text/clip.ts';
import { didYouMean } from '../text/suggest.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';
import { durationMs } from '../time/duration.ts';
import { type CleanupSpec, RULE_MANIFESTS, type RuleSpec, type TriggerSource } from './rule-schema.ts';

export type CheckedRule =
  | { readonly type: 'valid'; readonly name: string; readonly spec: RuleSpec }
  | { readonly type: 'invalid'; readonly errors: readonly FieldError[] };

/** Checks a manifest against everything but the cluster's kinds. */
export function checkRule(manifest: unknown): CheckedRule {
  const isGenerate = isJsonObject(manifest) && String(manifest.kind).toLowerCase() === 'generaterule';
  const schema = RULE_MANIFESTS[isGenerate ? 'GenerateRule' : 'CleanupRule'];
  const parsed = schema.safeParse(withChoicesInTheirCase(schema, manifest), { reportInput: true });
  if (!parsed.success) {
    // The fields of some other kind of manifest are not worth listing one by one.
    const wrongKind = parsed.error.issues.filter(({ path }) => path[0] === 'kind');
    return {
      type: 'invalid',
      errors: (wrongKind.length > 0 ? wrongKind : parsed.error.issues).flatMap((issue) =>
        explain(schema, issue),
      ),
    };
  }
  const { metadata, spec } = parsed.data;
  const errors = [...crossFieldErrors(spec)];
  return errors.length > 0 ? { type: 'invalid', errors } : { type: 'valid', name: metadata.name, spec };
}

/** `mode: enforce` can mean only one thing. */
function withChoicesInTheirCase(schema: z.ZodType, manifest: unknown): unknown {
  for (const issue of schema.safeParse(manifest, { reportInput: true }).error?.issues ?? []) {
    if (issue.code !== 'invalid_value' || typeof issue.input !== 'string') continue;
    const typed = issue.input.toLowerCase();
    const meant = issue.values.find((value) => String(value).toLowerCase() === typed);
    if (meant !== undefined) return withChoicesInTheirCase(schema, withValueAt(manifest, issue.path, meant));
  }
  return manifest;
}

function withValueAt(node: unknown, [step, ...rest]: readonly PropertyKey[], value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValueAt((node as Record<PropertyKey, unknown>)[step], rest, value);
  return Array.isArray(node) ? node.with(Number(step), child) : { ...(node as object), [step]: child };
}

function* crossFieldErrors(spec: RuleSpec): Generator<FieldError> {
  const { match, budget } = spec;
  if (durationMs(budget.per) < 1000) {
    yield { path: ['spec', 'budget', 'per'], message: 'A window of under a second would limit nothing.' };
  }
  yield* 'when' in spec ? conditionErrors(spec.when) : templateErrors(spec.generate);
  const conditionError = match.condition === undefined ? null : checkExpression(match.condition);
  if (conditionError) yield { path: ['spec', 'match', 'condition'], message: conditionError };
  for (const [index, { operator, values = [] }] of (match.selector?.matchExpressions ?? []).entries()) {
    const needsValues = operator === 'In' || operator === 'NotIn';
    if (needsValues === values.length > 0) continue;
    yield {
      path: ['spec', 'match', 'selector', 'matchExpressions', index, 'values'],
      message: `The operator ${operator} ${needsValues ? 'needs at least one value' : 'takes no values'}.`,
    };
  }
}

function* conditionErrors(when: CleanupSpec['when']): Generator<FieldError> {
  if ((when.triggerGone === undefined) === (when.expired === undefined)) {
    yield { path: ['spec', 'when'], message: 'Set exactly one of triggerGone and expired.' };
  }
  if (when.expired && (when.expired.after === undefined) === (when.expired.from === undefined)) {
    yield { path: ['spec', 'when', 'expired'], message: 'Set exactly one of after and from.' };
  }
  if (when.triggerGone) yield* triggerErrors(when.triggerGone);
}

function* triggerErrors(source: TriggerSource): Generator<FieldError> {
  for (const field of ['kind', 'namespace', 'name', 'uid'] as const) {
    const path = ['spec', 'when', 'triggerGone', field];
    const text = source[field];
    if (source.from !== 'Expression') {
      if (text !== undefined) yield { path, message: 'This field goes only with "from: Expression".' };
    } else if (text !== undefined) {
      const message = checkExpression(text);
      const isConstant = /^[\w.-]+$/.test(text) && !text.startsWith('object');
      if (message)
        yield {
          path,
          message: isConstant ? `This is CEL, so a constant needs quotes of its own: "'${text}'".` : message,
        };
    } else if (field === 'kind' || field === 'name') {
      yield { path, message: 'This field is required with "from: Expression".' };
    }
  }
}

function explain(schema: z.ZodType, issue: z.core.$ZodIssue): FieldError[] {
  const path = issue.path.filter((step) => typeof step !== 'symbol');
  if (issue.code !== 'unrecognized_keys') return [{ path, message: describe(issue) }];
  const fields = fieldsAt(schema, path);
  return issue.keys.map((key) => ({
    path: [...path, key],
    message: `Unknown field.${didYouMean(key, fields) || ` The fields here are ${fields.join(', ')}.`}`,
  }));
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
      const isDuration = ['grace', 'after', 'per'].includes(String(issue.path.at(-1)));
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
