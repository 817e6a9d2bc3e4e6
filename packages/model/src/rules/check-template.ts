import type { Budget } from '../cel/budget.ts';
import { checkExpression, readsValueOf } from '../cel/check.ts';
import { MAX_EXPRESSION_LENGTH } from '../cel/environment.ts';
import { METADATA_FIELDS } from '../cel/shapes.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { dig, isJsonObject, type Json, type JsonObject, parsePointer } from '../json/json.ts';
import { kindOf } from '../kinds/kind.ts';
import { NAMESPACE_NAME, OBJECT_NAME } from '../objects/identity.ts';
import { redact } from '../objects/redact.ts';
import { pathsFor, type RedactedField } from '../objects/redacted-field.ts';
import { isSecretManifest } from '../secrets/secret-manifests.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';
import { piecesOf } from './placeholders.ts';
import type { Template } from './rule-schema.ts';
import { unknownFields } from './unknown-fields.ts';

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
const OWNER_FIELDS = Object.keys(METADATA_FIELDS.ownerReferences?.items?.fields ?? {});
const ESCAPE = `For a plain "\${", write "$\${".`;

/** Checks templates against everything but the cluster's kinds. */
export function* templateErrors(templates: readonly Template[], budget: Budget): Generator<FieldError> {
  const places = new Map<string, number>();
  for (const [index, template] of templates.entries()) {
    const path = ['spec', 'generate', index];
    let isWellFormed = true;
    for (const error of valueErrors(template, path, budget)) {
      isWellFormed = false;
      yield error;
    }
    if (!isWellFormed) continue;
    if (canonicalJson(template).length > MAX_MANIFEST_LENGTH)
      yield { path, message: 'Too large: the limit for a template is 256 KB.' };
    for (const field of ['apiVersion', 'kind'] as const) {
      if (template[field].includes('$'))
        yield { path: [...path, field], message: 'This field takes no placeholder.' };
    }
    yield* metadataErrors(template.metadata, [...path, 'metadata'], budget);

    const { name, namespace } = template.metadata;
    const place = JSON.stringify([kindOf(template.apiVersion, template.kind), namespace, name]);
    if (places.has(place))
      yield {
        path: [...path, 'metadata', 'name'],
        message: `generate[${places.get(place)}] yields this object too.`,
      };
    else places.set(place, index);
  }
  yield* secretErrors(templates, []);
}

function* metadataErrors(
  metadata: Template['metadata'],
  path: FieldPath,
  budget: Budget,
): Generator<FieldError> {
  const { name, namespace, ownerReferences } = metadata;
  const own = Object.entries(metadata).filter(([key]) => !SERVER_METADATA.includes(key));
  yield* unknownFields(Object.fromEntries(own), OWN_METADATA, path);
  for (const [index, owner] of (Array.isArray(ownerReferences) ? ownerReferences : []).entries())
    yield* unknownFields(owner, OWNER_FIELDS, [...path, 'ownerReferences', index]);

  if (!canYield(name, OBJECT_NAME))
    yield { path: [...path, 'name'], message: "This can never be an object's name." };
  if (namespace !== undefined && !canYield(namespace, NAMESPACE_NAME))
    yield { path: [...path, 'namespace'], message: 'This can never be a namespace.' };

  for (const field of ['labels', 'annotations']) {
    const values = metadata[field] ?? {};
    if (!isJsonObject(values)) yield { path: [...path, field], message: 'Expected a mapping.' };
    for (const [key, value] of isJsonObject(values) ? Object.entries(values) : []) {
      const message = value === null ? null : textError(value, budget);
      if (message) yield { path: [...path, field, key], message };
    }
  }
}

/** Whether the fixed text leaves a way to match: with each placeholder a single letter, or else empty. */
function canYield(value: string, pattern: RegExp): boolean {
  const pieces = piecesOf(value) ?? [];
  return ['x', ''].some((filling) =>
    pattern.test(pieces.map((piece) => ('text' in piece ? piece.text : filling)).join('')),
  );
}

function textError(value: Json, budget: Budget): string | null {
  if (typeof value !== 'string')
    return typeof value === 'object' ? 'Expected text.' : `Expected text. Write "${value}".`;
  const [only, second] = piecesOf(value) ?? [];
  return only && 'expression' in only && !second
    ? checkExpression(only.expression, 'textPlaceholder', budget)
    : null;
}

/** A rule is stored whole, and so is all that it creates. */
export function* secretErrors(
  templates: readonly Template[],
  redactedFields: readonly RedactedField[],
): Generator<FieldError> {
  for (const [index, template] of templates.entries()) {
    const pointer = secretIn(template as JsonObject, redactedFields);
    if (pointer === undefined) continue;
    const steps = parsePointer(pointer).map((step) => (/^\d+$/.test(step) ? Number(step) : step));
    yield {
      path: ['spec', 'generate', index, ...steps],
      message:
        'This is a secret value, and a rule is stored in the log as it is. Refer to a Secret, or generate an object that fetches one, such as an ExternalSecret.',
    };
  }
}

/** Where a template would copy a value of its trigger, if that is a Secret. */
export function* secretReads(value: unknown, path: FieldPath): Generator<FieldPath> {
  const pieces = typeof value === 'string' ? (piecesOf(value) ?? []) : [];
  if (pieces.some((piece) => 'expression' in piece && readsValueOf('data', piece.expression))) yield path;
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value))
    yield* secretReads(item, [...path, Array.isArray(value) ? Number(key) : key]);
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

function* valueErrors(value: unknown, path: FieldPath, budget: Budget): Generator<FieldError> {
  if (path.length > MAX_DEPTH) {
    yield { path: path.slice(0, 4), message: `This is nested over ${MAX_DEPTH} levels deep.` };
  } else if (typeof value === 'string') {
    const message = placeholderError(value, budget);
    if (message) yield { path, message };
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* valueErrors(item, [...path, index], budget);
  } else if (isJsonObject(value) && Object.getPrototypeOf(value) === Object.prototype) {
    for (const [key, item] of Object.entries(value)) {
      if (key.includes('${'))
        yield { path: [...path, key], message: 'A key takes no placeholder: only a value does.' };
      yield* valueErrors(item, [...path, key], budget);
    }
  } else if (value !== null && typeof value !== 'boolean' && !isExactNumber(value)) {
    yield { path, message: 'This value cannot be sent exactly. Put it in quotes.' };
  }
}

function isExactNumber(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function placeholderError(value: string, budget: Budget): string | null {
  const pieces = piecesOf(value);
  if (!pieces) return `A placeholder is never closed. ${ESCAPE}`;
  for (const piece of pieces) {
    if (!('expression' in piece)) continue;
    if (piece.expression.length > MAX_EXPRESSION_LENGTH)
      return `Too large: the limit for a placeholder is ${MAX_EXPRESSION_LENGTH} characters.`;
    const error = checkExpression(piece.expression, 'placeholder', budget);
    // Either of these can mean that the text was meant for a shell.
    if (error && /^(Not valid|Unknown name)/.test(error))
      return `${error.replace(/[^.?]$/, '$&.')} ${ESCAPE}`;
    if (error) return error;
  }
  return null;
}
