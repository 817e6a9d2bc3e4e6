import { z } from 'zod';
import { identity, objectName } from '../objects/identity.ts';
import { member } from '../objects/observation.ts';
import { protection } from '../objects/protection.ts';
import { failureReason } from './failure.ts';

const text = z.string();

/** An object that the input names. */
export const named = objectName.extend({
  /** The same in every run on this input. */
  key: text,
  source: text,
  /** For a custom resource, the name of its CRD. */
  crd: text.nullable(),
  /** The addresses of what must outlive it. */
  dependsOn: z.array(text),
  /** Of a Helm release: what `helm uninstall` would leave, which is an extra; and Helm's own record, which goes last. */
  role: z.enum(['leftover', 'record']).optional(),
});
export type Named = z.infer<typeof named>;

/** An object as a plan needs it. */
export const liveObject = member.extend({ finalizers: z.array(text), terminating: z.boolean() });
export type LiveObject = z.infer<typeof liveObject>;

export const lookup = z.discriminatedUnion('type', [
  z.object({ type: z.literal('present'), occupant: liveObject }),
  z.object({ type: z.literal('absent'), reason: z.enum(['not-found', 'crd-gone', 'kind-removed']) }),
  z.object({ type: z.literal('failed'), reason: text, message: text }),
]);
export type Lookup = z.infer<typeof lookup>;

export const inputObject = named.extend({
  found: lookup,
  /** In a run that carries on another: the uid that the first one found, or empty if it found none. */
  pinned: text.nullable(),
  /** The dependents that an earlier run was still waiting for when it stopped. */
  awaited: z.array(identity),
  /** The addresses of what it cannot work without, going by the live objects. */
  needs: z.array(text),
  /** The installations that its live metadata names. */
  belongsTo: z.array(text),
});
export type InputObject = z.infer<typeof inputObject>;

/** What live lists show around the objects that are to go. */
export const affectedObjects = z.object({
  /** All that any of them would take with it. */
  occupants: z.array(liveObject),
  /** The kind that each CRD among them all defines. One that serves no version is missing. */
  definitions: z.record(text, text),
  /** The namespace is empty for a list across the cluster. */
  failures: z.array(z.object({ kind: text, namespace: text, reason: failureReason, message: text })),
  undiscoveredGroups: z.array(text),
});
export type AffectedObjects = z.infer<typeof affectedObjects>;

const finalized = identity.extend({ finalizers: z.array(text) });

/** Some workloads of the input, and the objects whose finalizers they remove. */
const finalization = z.object({
  /** Their addresses. */
  controllers: z.array(text),
  objects: z.array(finalized),
  /** Why the objects could not be listed. */
  failure: text.nullable(),
});
export type Finalization = z.infer<typeof finalization>;

/** All that a plan is made from. */
export const planInput = z.object({
  wanted: z.array(inputObject),
  surroundings: affectedObjects,
  protection,
  /** The installations that the input stands for. */
  installations: z.array(text),
  finalizations: z.array(finalization),
  /** Whether a controller may go though objects that stay have its finalizers. */
  mayStrand: z.boolean(),
});
export type PlanInput = z.infer<typeof planInput>;

export const stepReason = z.object({ reason: text, detail: text });
export type StepReason = z.infer<typeof stepReason>;

export const step = objectName.extend({
  uid: text.nullable(),
  action: z.enum(['delete', 'keep', 'absent', 'replaced', 'fail']),
  ...stepReason.shape,
  /** Null for an extra, which is in no file. */
  source: text.nullable(),
  stage: z.int(),
  /** For what is to be deleted or waited for. Finalizers and `depends-on` split a stage into several. */
  wave: z.int().nullable(),
  /** Its dependents that have finalizers, and so may need what a later wave removes. */
  awaits: z.array(identity),
});
export type Step = z.infer<typeof step>;

export const plan = z.object({
  steps: z.array(step),
  /** What the input does not name, and a Namespace or a CRD in it would take. */
  extras: z.array(identity.extend({ container: text })),
  /** What goes with an owner in the input. */
  dependents: z.array(identity),
  /** What stays, with finalizers that a workload of the input removes. It is stranded if that workload goes. */
  leftWithFinalizers: z.array(finalized.extend({ isStranded: z.boolean() })),
});
export type Plan = z.infer<typeof plan>;

/** To extras: `shown` covers those of the plan, and `any` also those that turn up later. */
export const consent = z.enum(['shown', 'any']);

export const stepOutcome = z.enum([
  'deleted',
  'presumed-deleted',
  'already-absent',
  'kept',
  'replaced',
  'terminating',
  'held',
  'failed',
  'not-started',
]);
export type StepOutcome = z.infer<typeof stepOutcome>;

export const teardownResult = z.enum(['done', 'failed', 'paused', 'timed-out', 'interrupted']);
export type TeardownResult = z.infer<typeof teardownResult>;

export const DEAD_WEBHOOK: StepReason = {
  reason: 'dead-webhook',
  detail: 'It went before its stage, as its server was down and it held an earlier one up.',
};
