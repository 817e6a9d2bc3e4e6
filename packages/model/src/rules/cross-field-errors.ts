import type { Budget } from '../cel/budget.ts';
import { checkExpression } from '../cel/check.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';
import { durationMs } from '../time/duration.ts';
import { templateErrors } from './check-template.ts';
import { piecesOf } from './placeholders.ts';
import type { CleanupSpec, GenerateSpec, RuleSpec, TriggerSource } from './rule-schema.ts';

const TRIGGER_FIELDS = ['kind', 'namespace', 'name', 'uid', 'matchLabels'] as const;
type TriggerField = (typeof TRIGGER_FIELDS)[number];

/** The fields that each `from` takes. Any other takes none. */
const FIELDS_OF: Readonly<
  Record<string, Readonly<Record<'required' | 'optional', readonly TriggerField[]>>>
> = {
  Expression: { required: ['kind', 'name'], optional: ['namespace', 'uid'] },
  Selector: { required: ['kind', 'matchLabels'], optional: ['namespace'] },
};

/** What is wrong with a spec whose fields each have the right type. */
export function* crossFieldErrors(spec: RuleSpec, cost: Budget): Generator<FieldError> {
  const { match, budget } = spec;
  if (durationMs(budget.per) < 1000)
    yield { path: ['spec', 'budget', 'per'], message: 'A window of under a second would limit nothing.' };
  yield* 'when' in spec ? conditionErrors(spec.when, cost) : templateErrors(spec.generate, cost);
  if ('generate' in spec) yield* cloneErrors(spec);
  const conditionError =
    match.condition === undefined ? null : checkExpression(match.condition, 'condition', cost);
  if (conditionError) yield { path: ['spec', 'match', 'condition'], message: conditionError };
  for (const field of ['selector', 'namespaceSelector'] as const)
    for (const [index, { operator, values = [] }] of (match[field]?.matchExpressions ?? []).entries()) {
      const needsValues = operator === 'In' || operator === 'NotIn';
      if (needsValues === values.length > 0) continue;
      yield {
        path: ['spec', 'match', field, 'matchExpressions', index, 'values'],
        message: `The operator ${operator} ${needsValues ? 'needs at least one value' : 'takes no values'}.`,
      };
    }
}

function* cloneErrors({ generate, clone = [], controller }: GenerateSpec): Generator<FieldError> {
  if (generate.length + clone.length === 0 && !controller)
    yield {
      path: ['spec', 'generate'],
      message: 'This field is required, unless there is something to clone.',
    };
  for (const [index, { kind, name }] of clone.entries()) {
    const first = clone.findIndex((each) => each.kind === kind && each.name === name);
    if (first < index)
      yield {
        path: ['spec', 'clone', index],
        message: `Its copy would have the same name as that of clone[${first}].`,
      };
    if (name.includes('${'))
      yield { path: ['spec', 'clone', index, 'name'], message: 'This field takes no placeholder.' };
  }
}

function* conditionErrors(when: CleanupSpec['when'], cost: Budget): Generator<FieldError> {
  const hasOneField = (fields: object): boolean =>
    Object.values(fields).filter((value) => value !== undefined).length === 1;
  if (!hasOneField(when))
    yield { path: ['spec', 'when'], message: 'Set exactly one of triggerGone, expired and unused.' };
  if (when.expired && !hasOneField(when.expired))
    yield { path: ['spec', 'when', 'expired'], message: 'Set exactly one of after, at and from.' };
  const message = when.expired?.at && checkExpression(when.expired.at, 'time', cost);
  if (message) yield { path: ['spec', 'when', 'expired', 'at'], message };
  if (when.triggerGone) yield* triggerErrors(when.triggerGone, cost);
}

function* triggerErrors(source: TriggerSource, cost: Budget): Generator<FieldError> {
  const { required = [], optional = [] } = FIELDS_OF[source.from] ?? {};
  for (const field of TRIGGER_FIELDS) {
    const [path, value] = [['spec', 'when', 'triggerGone', field], source[field]];
    if (value === undefined) {
      if (required.includes(field))
        yield { path, message: `This field is required with "from: ${source.from}".` };
    } else if (![...required, ...optional].includes(field)) {
      const takers = Object.entries(FIELDS_OF).filter(([, fields]) =>
        Object.values(fields).flat().includes(field),
      );
      yield {
        path,
        message: `This field goes only with ${takers.map(([from]) => `"from: ${from}"`).join(' or ')}.`,
      };
    } else if (typeof value !== 'string') {
      if (Object.keys(value).length === 0) yield { path, message: 'This field must not be empty.' };
      for (const [key, text] of Object.entries(value)) yield* placeholderErrors([...path, key], text, cost);
    } else if (source.from === 'Expression') yield* expressionErrors(path, value, cost);
    else if (field === 'namespace') yield* placeholderErrors(path, value, cost);
  }
}

function* expressionErrors(path: FieldPath, text: string, cost: Budget): Generator<FieldError> {
  const message = checkExpression(text, 'link', cost);
  const isConstant = /^[\w.-]+$/.test(text) && !text.startsWith('object');
  if (message)
    yield {
      path,
      message: isConstant ? `This is CEL, so a constant needs quotes of its own: "'${text}'".` : message,
    };
}

function* placeholderErrors(path: FieldPath, text: string, cost: Budget): Generator<FieldError> {
  const pieces = piecesOf(text);
  if (!pieces) yield { path, message: 'A placeholder is opened and never closed.' };
  // Taken as it stands, this would select nothing, and so look like a trigger that is gone.
  if (/^object\./.test(text))
    yield { path, message: `This is text, so CEL goes in a placeholder: "\${${text}}".` };
  for (const piece of pieces ?? []) {
    const message = 'expression' in piece && checkExpression(piece.expression, 'label', cost);
    if (message) yield { path, message };
  }
}
