import {
  apiVersionOf,
  canonicalJson,
  EXTERNAL_RESOURCE_INFO,
  explainIssues,
  formatFieldPath,
  type GenerateSpec,
  type JsonObject,
  jsonObject,
  kindOf,
  nestsDeeperThan,
  parseDuration,
  REDACTED,
  type ReconcileOutput,
  type RedactedField,
  secretIn,
  splitKind,
  template,
} from '@sexton/model';
import { z } from 'zod';

const MAX_OUTPUT_LENGTH = 1024 * 1024;
const MAX_DEPTH = 100;
const MAX_OF_EACH = 100;
const MIN_REQUEUE_MS = 1000;

const resourceName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,62}$/, 'Expected a name of up to 63 letters, digits, "-" and "_".');

const returned = z.strictObject({
  objects: z.array(template).max(MAX_OF_EACH).default([]),
  resources: z
    .record(resourceName, z.strictObject({ resource: z.string(), input: z.json().default(null) }))
    .refine(
      (each) => Object.keys(each).length <= MAX_OF_EACH,
      `Too large: the limit is ${MAX_OF_EACH} items.`,
    )
    .default({}),
  status: jsonObject.nullable().default(null),
  requeueAfter: z
    .string()
    .refine(
      (text) => (parseDuration(text) ?? 0) >= MIN_REQUEUE_MS,
      'Expected a duration of a second or more, such as 30s or 1h.',
    )
    .optional(),
});

export interface CheckedOutput {
  readonly output: ReconcileOutput;
  readonly requeueAfterMs: number | null;
}

interface Setting {
  readonly spec: GenerateSpec;
  readonly triggerKind: string;
  readonly redactedFields: readonly RedactedField[];
}

/** What `reconcile` returned, fit to record; or a sentence that says what is wrong with it. */
export function checkOutput(json: string, setting: Setting): CheckedOutput | string {
  if (json.length > MAX_OUTPUT_LENGTH) return 'It comes to over 1 MB.';
  const value = JSON.parse(json);
  if (nestsDeeperThan(value, MAX_DEPTH)) return `It is nested over ${MAX_DEPTH} levels deep.`;
  const parsed = returned.safeParse(value, { reportInput: true });
  if (!parsed.success) {
    const [error] = explainIssues(returned, parsed.error.issues);
    return error?.path.length ? `${formatFieldPath(error.path)}: ${error.message}` : (error?.message ?? '');
  }
  const { requeueAfter, ...output } = parsed.data;
  const [fault] = faultsIn(output, setting);
  return fault ?? { output, requeueAfterMs: parseDuration(requeueAfter ?? '') };
}

function* faultsIn(
  output: ReconcileOutput,
  { spec, triggerKind, redactedFields }: Setting,
): Generator<string> {
  const { makes, resources = [] } = spec.controller ?? {};
  function* secretsIn(place: string, manifest: JsonObject): Generator<string> {
    if (canonicalJson(manifest).includes(REDACTED))
      yield `${place} has a copy of a value that Sexton redacted, and so does not know.`;
    const pointer = secretIn(manifest, redactedFields);
    if (pointer) yield `${place} would hold a secret value at ${pointer}, and the log must not.`;
  }
  const typeOf = (kind: string): JsonObject => ({
    apiVersion: apiVersionOf({ kind, version: 'v1' }),
    kind: splitKind(kind).name,
  });

  for (const [index, object] of output.objects.entries()) {
    const kind = kindOf(object.apiVersion, object.kind);
    if (makes && !makes.includes(kind)) yield `objects[${index}] is a ${kind}, which is not in "makes".`;
    yield* secretsIn(`objects[${index}]`, object as JsonObject);
  }
  const namesBySpec = new Map<string, string>();
  for (const [name, wanted] of Object.entries(output.resources)) {
    // To leave one of the two out would look like a change of name, and so it would never be removed.
    const twin = namesBySpec.get(canonicalJson(wanted));
    if (twin)
      yield `resources.${twin} and resources.${name} have the same input. Add a field that tells them apart.`;
    namesBySpec.set(canonicalJson(wanted), name);
    if (!resources.some((each) => each.name === wanted.resource))
      yield `resources.${name} is a ${wanted.resource}, which is not in the controller's "resources".`;
    yield* secretsIn(`resources.${name}`, { ...typeOf(EXTERNAL_RESOURCE_INFO.kind), spec: wanted });
  }
  if (output.status) yield* secretsIn('status', { ...typeOf(triggerKind), status: output.status });
}
