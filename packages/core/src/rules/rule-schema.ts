import { z } from 'zod';
import { DURATION } from '../time/duration.ts';

export const RULE_API_VERSION = 'sexton.dev/v1alpha1';

const duration = z.string().regex(DURATION, 'Expected a duration with a unit, such as 90s, 1h30m or 7d.');
const labelText = z.string().max(317);

const selector = z.strictObject({
  matchLabels: z.record(z.string(), labelText).optional(),
  matchExpressions: z
    .array(
      z.strictObject({
        key: labelText.min(1),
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
    .describe('Kinds, spelled as kubectl takes them.'),
  namespaces: z
    .array(namespacePattern)
    .min(1)
    .max(1000)
    .optional()
    .describe(
      'Namespace names, in which * stands for any text. A Namespace is in itself, and other cluster-scoped objects are in none.',
    ),
  selector: selector.optional().describe('A label selector.'),
  condition: z
    .string()
    .min(1)
    .max(4096)
    .optional()
    .describe('A CEL expression over "object". On an error the object is held.'),
});

const when = z.strictObject({
  triggerGone: z
    .strictObject({ from: z.enum(['Annotation']).describe('Where an object names its trigger.') })
    .optional()
    .describe('Delete an object once its trigger is gone.'),
  expired: z
    .strictObject({ after: duration.describe('The age, from creationTimestamp.') })
    .optional()
    .describe('Delete an object once it reaches an age.'),
});

export const propagation = z.enum(['Background', 'Foreground', 'Orphan']);
export type Propagation = z.infer<typeof propagation>;

export const mode = z.enum(['DryRun', 'Enforce']);

/** The one definition of a rule: its type, its validation and its CRD all come from here. */
export const ruleSpec = z.strictObject({
  mode: mode.default('DryRun').describe('DryRun decides and records, and never writes. Enforce deletes.'),
  match: match.describe('The objects that the rule applies to. Every part must match.'),
  when: when.describe('Exactly one of triggerGone and expired.'),
  grace: duration.default('60s').describe('How long the condition must hold before the deletion.'),
  budget: z
    .strictObject({ max: z.int().min(0).max(2_000_000_000), per: duration })
    .optional()
    .describe('Start at most "max" deletions in each window of "per". The rest wait.'),
  propagation: propagation.default('Background').describe('What Kubernetes does with dependents.'),
});
export type RuleSpec = z.infer<typeof ruleSpec>;

export const ruleManifest = z.strictObject({
  apiVersion: z.literal(RULE_API_VERSION),
  kind: z.literal('CleanupRule'),
  metadata: z.looseObject({
    name: z
      .string()
      .max(253)
      .regex(
        /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/,
        'Expected a name of lower-case letters, digits, "-" and ".".',
      ),
  }),
  spec: ruleSpec,
  status: z.unknown().optional(),
});
