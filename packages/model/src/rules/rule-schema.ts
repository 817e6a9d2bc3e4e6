import { z } from 'zod';
import { MAX_EXPRESSION_LENGTH } from '../cel/environment.ts';
import { LINK_SOURCES } from '../conventions/policies.ts';
import { NAMESPACE_NAME } from '../objects/identity.ts';
import { DURATION, parseDuration } from '../time/duration.ts';

export const RULE_API_VERSION = 'sexton.dev/v1alpha1';

const duration = z
  .string()
  .regex(DURATION, { error: 'Expected a duration with a unit, such as 90s, 1.5h or 1d12h.', abort: true })
  .refine((text) => parseDuration(text) !== null, 'Too long: the limit is 100 years.');
const expression = z.string().min(1).max(MAX_EXPRESSION_LENGTH);
const labelKey = z
  .string()
  .max(317)
  .regex(
    /^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$/,
    'Expected the key of a label, such as app.kubernetes.io/name.',
  );
const labelText = z.string().max(317);

export const selector = z.strictObject({
  matchLabels: z.record(labelKey, labelText).optional(),
  matchExpressions: z
    .array(
      z.strictObject({
        key: labelKey,
        operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
        values: z.array(labelText).max(1000).optional(),
      }),
    )
    .max(100)
    .optional(),
});
export type Selector = z.infer<typeof selector>;

const namespacePattern = z
  .string()
  .max(63)
  .regex(/^[a-z0-9*-]+$/, 'Expected a namespace name in lower case, in which * stands for any text.');

const match = z.strictObject({
  kinds: z
    .array(z.string().min(1).max(317))
    .min(1)
    .max(200)
    .describe(
      'Kinds, spelled as for kubectl. In a CleanupRule, * is every watched kind but Namespaces, CRDs, claims and volumes.',
    ),
  namespaces: z
    .array(namespacePattern)
    .min(1)
    .max(1000)
    .optional()
    .describe(
      'Namespace names, in which * stands for any text. They match a Namespace by its own name, and no other cluster-scoped object.',
    ),
  namespaceSelector: selector
    .optional()
    .describe('A selector on the labels of the Namespace that an object is in.'),
  selector: selector.optional().describe('A label selector, with matchLabels and matchExpressions.'),
  condition: expression
    .optional()
    .describe('CEL over "object" that must be true. If it fails, Sexton leaves the object alone.'),
});

const triggerGone = z.strictObject({
  from: z
    .enum(['Annotation', ...LINK_SOURCES.map(({ name }) => name), 'Expression', 'Selector'])
    .describe('How Sexton finds the trigger, which is the object that this one exists for.'),
  kind: expression
    .optional()
    .describe('For Expression: CEL over "object" that gives the kind. For Selector: the kind.'),
  namespace: expression
    .optional()
    .describe("For Expression and Selector: the namespace. Default: the object's own."),
  name: expression
    .optional()
    .describe('For Expression: CEL that gives the name, or null if the object has no trigger.'),
  uid: expression.optional().describe('For Expression: CEL that gives the uid, or null to go by the name.'),
  matchLabels: z
    .record(labelKey, z.string().max(MAX_EXPRESSION_LENGTH))
    .optional()
    .describe('For Selector: the labels of the trigger. A value can hold CEL placeholders over "object".'),
});
export type TriggerSource = z.infer<typeof triggerGone>;

const expired = z.strictObject({
  after: duration.optional().describe('Delete it at this age, counted from creationTimestamp.'),
  from: z
    .enum(['Metadata'])
    .optional()
    .describe('Delete it at the TTL or the date in its own annotations or labels.'),
  at: expression.optional().describe('CEL over "object" that gives a timestamp, or null for not yet.'),
});
export type ExpirySource = z.infer<typeof expired>;

const unused = z.strictObject({ for: duration.describe('How long nothing must have referred to it.') });
export type UnusedSource = z.infer<typeof unused>;

const when = z.strictObject({
  triggerGone: triggerGone.optional().describe('Delete an object once its trigger is gone.'),
  expired: expired
    .optional()
    .describe('Delete an object once its time is up. Set exactly one of after, at and from.'),
  unused: unused.optional().describe('Delete an object once nothing refers to it any more.'),
});

export const propagation = z.enum(['Background', 'Foreground', 'Orphan']);
export type Propagation = z.infer<typeof propagation>;

export const mode = z.enum(['DryRun', 'Enforce']);

const budget = z
  .strictObject({
    max: z
      .int()
      .min(0)
      .max(2_000_000_000)
      .default(100)
      .describe(
        'How many deletions are allowed in that time, counting those that are due or in their grace period.',
      ),
    per: duration.default('10m').describe('How far back deletions are counted.'),
  })
  .default({ max: 100, per: '10m' })
  .describe('If the rule wants more deletions than this, Sexton holds them all for approval.');

/** How a rule of either kind goes about its deletions. */
const deleting = {
  budget,
  deleteControlled: z
    .boolean()
    .default(false)
    .describe('Also delete objects whose controlling owner still exists.'),
  propagation: propagation
    .default('Background')
    .describe('What Kubernetes does with dependents, as for kubectl delete --cascade.'),
};

/** The one definition of each kind of rule: its type, its validation and its CRD all come from here. */
export const cleanupSpec = z.strictObject({
  mode: mode.default('DryRun').describe('DryRun decides and records, and never writes. Enforce deletes.'),
  match: match.describe('The objects that the rule applies to. Every part must match.'),
  when: when.describe('When to delete them. Set exactly one of triggerGone, expired and unused.'),
  grace: duration.default('60s').describe('How long the condition must hold before the deletion.'),
  ...deleting,
});
export type CleanupSpec = z.infer<typeof cleanupSpec>;

export const template = z.looseObject({
  apiVersion: z.string().min(1).max(317),
  kind: z.string().min(1).max(63),
  metadata: z.looseObject({ name: z.string().min(1), namespace: z.string().min(1).optional() }),
});
export type Template = z.infer<typeof template>;

const cloneSource = z.strictObject({
  kind: z
    .string()
    .min(1)
    .max(317)
    .describe("The source's kind with its group, as in Secret or Role.rbac.authorization.k8s.io."),
  namespace: z
    .string()
    .regex(NAMESPACE_NAME, 'Expected the name of a namespace.')
    .describe("The source's namespace."),
  name: z.string().min(1).max(253).describe("The source's name, which each copy gets too."),
});
export type CloneSource = z.infer<typeof cloneSource>;

export const generateSpec = z.strictObject({
  mode: mode.default('DryRun').describe('DryRun decides and records, and never writes. Enforce acts.'),
  match: match.describe('The triggers, which are the objects to generate for. Every part must match.'),
  generate: z
    .array(template)
    .max(50)
    .default([])
    .describe(
      'Manifests of the objects to create for each trigger. A value can hold CEL placeholders over "trigger".',
    ),
  clone: z
    .array(cloneSource)
    .max(50)
    .optional()
    .describe(
      "Objects to copy into each trigger's namespace. Each must allow that with the annotation sexton.dev/clone-to.",
    ),
  onRuleDelete: z
    .enum(['Orphan', 'Delete'])
    .default('Orphan')
    .describe('Whether the generated objects stay or are deleted when the rule is removed.'),
  grace: duration
    .default('0s')
    .describe('How long to wait before deleting a generated object that is no longer wanted.'),
  ...deleting,
});

const kindList = z.array(z.string().min(1).max(317)).max(200);

/** What an author may say of a controller, beside its name and its code. */
export const controllerSettings = generateSpec
  .pick({ mode: true, grace: true, budget: true })
  .extend({ for: match, makes: kindList.optional(), reads: kindList.optional() });

/** What the log knows of a controller's code. */
const controllerFacts = controllerSettings.pick({ makes: true, reads: true }).extend({
  /** Null while Sexton runs without the code. */
  hash: z.string().nullable(),
  resources: z.array(z.object({ name: z.string(), canUpdate: z.boolean() })),
});
export type ControllerFacts = z.infer<typeof controllerFacts>;

/** A controller is recorded as a GenerateRule that has code in place of templates. */
const recordedGenerateSpec = generateSpec.extend({
  generate: z.array(template),
  controller: controllerFacts.optional(),
});
export type GenerateSpec = z.infer<typeof recordedGenerateSpec>;

export const ruleSpec = z.union([cleanupSpec, recordedGenerateSpec]);
export type RuleSpec = z.infer<typeof ruleSpec>;

export function controllerIn(spec: RuleSpec | null): ControllerFacts | undefined {
  return spec && 'generate' in spec ? spec.controller : undefined;
}

/** A GenerateRule has none of these conditions. */
export function whenOf(spec: RuleSpec | null): CleanupSpec['when'] {
  return spec && 'when' in spec ? spec.when : {};
}

export const ruleName = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, 'Expected a name of lower-case letters, digits, "-" and ".".');

const envelope = {
  apiVersion: z.literal(RULE_API_VERSION),
  kind: z.literal(['CleanupRule', 'GenerateRule']),
  metadata: z.looseObject({ name: ruleName }),
  status: z.unknown().optional(),
};

export const RULE_MANIFESTS = {
  CleanupRule: z.strictObject({ ...envelope, spec: cleanupSpec }),
  GenerateRule: z.strictObject({ ...envelope, spec: generateSpec }),
};
