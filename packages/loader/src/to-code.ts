import type { ControllerCode } from '@sexton/engine';
import {
  budgetFor,
  controllerSettings,
  crossFieldErrors,
  DECIDER_VERSION,
  digestOf,
  explainIssues,
  type FieldError,
  type FieldPath,
  type FileFinding,
  type FileRule,
  formatFieldPath,
  type GenerateSpec,
  Problem,
  ruleName,
} from '@sexton/model';
import { z } from 'zod';
import { callResource, type ResourceDefinition } from './call-resource.ts';
import { invokeReconcile } from './invoke-reconcile.ts';
import { runAsCodeOf } from './stray-errors.ts';

/** Where rules are checked or granted rights, it stands among them. */
export type LoadedController = ControllerCode & FileRule;

const code = z.custom<(...given: readonly unknown[]) => unknown>(
  (value) => typeof value === 'function',
  'Expected a function.',
);

const resourceDefinition = z.strictObject({
  name: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,62}$/, 'Expected a name of up to 63 letters, digits, "-" and "_".'),
  secret: z.array(z.string().min(1)).optional(),
  create: code,
  update: code.optional(),
  remove: code,
});

const controllerDefinition = controllerSettings.extend({
  name: ruleName,
  resources: z.array(resourceDefinition).max(100).default([]),
  reconcile: code,
});

/** Checks what a file exported or a program gave. A program's has no file, so its hash is of its functions' own text. */
export function toControllerCode(
  given: unknown,
  source?: { readonly file: string; readonly hash: string },
): LoadedController {
  const file = source?.file ?? 'the program';
  const refusal = (errors: readonly FieldError[]): Problem => {
    const lines = errors.map(({ path, message }) => [fieldOf(path), message].filter(Boolean).join(': '));
    return new Problem('input', [`A controller in ${file} is not valid.`, ...lines].join('\n'));
  };
  const parsed = controllerDefinition.safeParse(withDefinitions(given), { reportInput: true });
  if (!parsed.success) throw refusal([...explainIssues(controllerDefinition, parsed.error.issues)]);

  const { name, for: match, mode, grace, budget, makes, reads, resources, reconcile } = parsed.data;
  const functions = [
    reconcile,
    ...resources.flatMap(({ create, update, remove }) => [create, update, remove]),
  ];
  const controller = {
    hash: source?.hash ?? digestOf(functions.join('\n')),
    resources: resources.map((each) => ({ name: each.name, canUpdate: each.update !== undefined })),
    ...(makes && { makes }),
    ...(reads && { reads }),
  };
  const asRule = { generate: [], onRuleDelete: 'Orphan', deleteControlled: false, propagation: 'Background' };
  // The log keeps JSON, in which a field that is undefined is one that is not there.
  const spec: GenerateSpec = JSON.parse(
    JSON.stringify({ ...asRule, mode, match, grace, budget, controller }),
  );
  const errors = [...crossFieldErrors(spec, budgetFor(DECIDER_VERSION)), ...repeatedNames(resources)];
  if (errors.length > 0) throw refusal(errors);
  return {
    name,
    file,
    spec,
    locate: (path, message): FileFinding => ({ file, line: 0, column: 0, field: fieldOf(path), message }),
    reconcile: (makeArguments) => runAsCodeOf(file, () => invokeReconcile(reconcile, makeArguments)),
    async call(call, signal) {
      const resource = resources.find((each) => each.name === call.resource);
      if (!resource) return { type: 'threw', message: 'There is no such resource.' };
      // What listens to the signal is the user's code too.
      const relay = new AbortController();
      signal.addEventListener('abort', () => runAsCodeOf(file, () => relay.abort(signal.reason)));
      return runAsCodeOf(file, () => callResource(resource, call, relay.signal));
    },
  };
}

/** What `defineResource` returns is a function that carries its definition. */
function withDefinitions(given: unknown): unknown {
  const { resources } = Object(given);
  if (!Array.isArray(resources)) return given;
  return { ...Object(given), resources: resources.map((each) => each?.definition ?? each) };
}

function repeatedNames(resources: readonly ResourceDefinition[]): FieldError[] {
  return resources.flatMap(({ name }, index) =>
    resources.findIndex((each) => each.name === name) < index
      ? { path: ['resources', index, 'name'], message: `Another resource is named ${name}.` }
      : [],
  );
}

/** A path in the rule that a controller is recorded as, in the author's own words. */
function fieldOf(path: FieldPath): string {
  return formatFieldPath(path)
    .replace(/^spec\./, '')
    .replace(/^match\b/, 'for');
}
