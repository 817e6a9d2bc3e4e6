import { z } from 'zod';
import { jsonObject } from '../json/json-schema.ts';
import { objectName, target } from '../objects/identity.ts';
import { selector, template } from '../rules/rule-schema.ts';
import { instant } from '../time/instant.ts';

/** One thing that `reconcile` asked its context for. With an empty name it is a list. */
export const contextRead = objectName.extend({ selector: selector.nullable() });
export type ContextRead = z.infer<typeof contextRead>;

/** What `reconcile` returned, once it has been checked. */
export const reconcileOutput = z.object({
  objects: z.array(template),
  resources: z.record(z.string(), z.object({ resource: z.string(), input: z.json() })),
  status: jsonObject.nullable(),
});
export type ReconcileOutput = z.infer<typeof reconcileOutput>;

/** docs/reference/controllers.md says what each means, and what to do about it. */
export const reconcileReason = z.enum([
  // none
  'reconciled',
  'unmatched',
  // hold
  'threw',
  'invalid',
  'impure',
  'timed-out',
  'unreadable',
  'other-code',
]);
export type ReconcileReason = z.infer<typeof reconcileReason>;

/** One run of a controller's `reconcile`. All else decides from this record, and so needs none of the code. */
export const reconcileVerdict = z.object({
  epoch: z.int(),
  rule: z.string(),
  ruleVersion: z.int(),
  target,
  action: z.enum(['none', 'hold']),
  reason: reconcileReason,
  detail: z.string(),
  reads: z.array(contextRead),
  /** The digests of the object as it was given, and of the answers to the reads. It is run again when either changes. */
  objectDigest: z.string(),
  readsDigest: z.string(),
  /** Null if it gave no output. */
  outputDigest: z.string().nullable(),
  /** As JSON. It is left out if it is the same as the last time. */
  output: z.string().nullable(),
  wakeAt: instant.nullable(),
});
export type ReconcileVerdict = z.infer<typeof reconcileVerdict>;
