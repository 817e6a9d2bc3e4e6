import { checkExpression } from '../cel/check.ts';
import { MAX_EXPRESSION_LENGTH } from '../cel/environment.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { dig, isJsonObject, type JsonObject } from '../json/json.ts';
import { kindOf } from '../kinds/kind.ts';
import { redact } from '../objects/redact.ts';
import { pathsFor, type RedactedField } from '../objects/redacted-field.ts';
import { isSecretManifest } from '../objects/secret-shapes.ts';
import type { Template } from '../rules/rule-schema.ts';
import { didYouMean } from '../text/suggest.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';
import { piecesOf } from './placeholders.ts';

/** Before and after its placeholders are filled in. Each one that is sent is in the log. */
export const MAX_MANIFEST_LENGTH = 256 * 1024;
const MAX_DEPTH = 100;
/** The metadata that a template can set. */
export const OWN_METADATA = ['name', 'namespace', 'labels', 'annotations', 'ownerReferences', 'finalizers'];
/** A pasted object has these, and they are left out. */
const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
  'selfLink',
  'generateName',
];
const ESCAPE = `For a plain "\${", write "$\${".`;

/** Checks templates against everything but the cluster's kinds. */
export function* templateErrors(templates: readonly Template[]): Generator<FieldError> {
  for (const [index, template] of templates.entries()) {
    const path = ['spec', 'generate', index];
    const errors = [...valueErrors(template, path)];
    yield* errors;
    if (errors.length > 0) continue;
    if (canonicalJson(template).length > MAX_MANIFEST_LENGTH)
      yield { path, message: 'Too large: the limit for a template is 256 KB.' };
    for (const key of Object.keys(template.metadata).filter(
      (each) => ![...OWN_METADATA, ...SERVER_METADATA].includes(each),
    ))
      yield { path: [...path, 'metadata', key], message: `Unknown field.${didYouMean(key, OWN_METADATA)}` };
    for (const field of ['apiVersion', 'kind'] as const) {
      if (template[field].includes('$'))
        yield { path: [...path, field], message: 'This field takes no placeholder.' };
    }
  }
  yield* secretErrors(templates, []);
}

/** A rule is stored whole, and so is all that it creates. */
export function* secretErrors(
  templates: readonly Template[],
  redactedFields: readonly RedactedField[],
): Generator<FieldError> {
  for (const [index, template] of templates.entries()) {
    const pointer = secretIn(template as JsonObject, redactedFields);
    if (pointer === undefined) continue;
    const steps = pointer
      .split('/')
      .slice(1)
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    yield {
      path: ['spec', 'generate', index, ...steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step))],
      message:
        'This is a secret value, and a rule is stored in the log as it is. Refer to a Secret, or generate an object that fetches one, such as an ExternalSecret.',
    };
  }
}

/** Where a manifest holds something that the log must not. */
export function secretIn(manifest: JsonObject, redactedFields: readonly RedactedField[]): string | undefined {
  const kind = kindOf(String(manifest.apiVersion), String(manifest.kind));
  const [pointer] = redact(structuredClone(manifest), pathsFor(kind, redactedFields));
  const misshapen = ['data', 'stringData'].find(
    (field) => dig(manifest, field) && !isJsonObject(manifest[field]),
  );
  return pointer ?? (isSecretManifest(manifest) && misshapen ? `/${misshapen}` : undefined);
}

function* valueErrors(value: unknown, path: FieldPath): Generator<FieldError> {
  if (path.length > MAX_DEPTH) {
    yield { path: path.slice(0, 4), message: `This is nested over ${MAX_DEPTH} levels deep.` };
  } else if (typeof value === 'string') {
    const message = placeholderError(value);
    if (message) yield { path, message };
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* valueErrors(item, [...path, index]);
  } else if (isJsonObject(value) && Object.getPrototypeOf(value) === Object.prototype) {
    for (const [key, item] of Object.entries(value)) {
      if (key.includes('${'))
        yield { path: [...path, key], message: 'A key takes no placeholder: only a value does.' };
      yield* valueErrors(item, [...path, key]);
    }
  } else if (value !== null && typeof value !== 'boolean' && !isExactNumber(value)) {
    yield { path, message: 'This value cannot be sent exactly. Put it in quotes.' };
  }
}

function isExactNumber(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function placeholderError(value: string): string | null {
  const pieces = piecesOf(value);
  if (!pieces) return `A placeholder is never closed. ${ESCAPE}`;
  for (const piece of pieces) {
    if (!('expression' in piece)) continue;
    if (piece.expression.length > MAX_EXPRESSION_LENGTH)
      return `Too large: the limit for a placeholder is ${MAX_EXPRESSION_LENGTH} characters.`;
    const error = checkExpression(piece.expression, 'trigger');
    if (error) return `${error.replace(/[^.?]$/, '$&.')} ${ESCAPE}`;
  }
  return null;
}
