import { z } from 'zod';
import { nameOf, type ObjectName, objectName, target } from '../objects/identity.ts';
import { propagation } from '../rules/rule-schema.ts';
import type { Instant } from '../time/instant.ts';

/** The name of an object that is yet to be created. */
export const newTarget = objectName.extend({ uid: z.null(), resourceVersion: z.null() });

export function toBeCreated(name: ObjectName): z.infer<typeof newTarget> {
  return { ...nameOf(name), uid: null, resourceVersion: null };
}

/** The object whose content takes the place of the redacted content here. It is read as the request is sent, at exactly this version. */
const copyOf = target.optional();

/** Deletes this uid at this resourceVersion, or nothing. */
export const deleteEffect = z.object({ effect: z.literal('delete'), target, propagation });

/** Creates an object, and never changes one. It is sent with its attempt's key, by which it is recognised if the reply is lost. */
export const createEffect = z.object({
  effect: z.literal('create'),
  target: newTarget,
  /** As JSON. */
  manifest: z.string(),
  /** The field manager to create it as, if not Sexton. */
  manager: z.string().optional(),
  /** The record whose sealed values take the place of the manifest's placeholders as it is sent. */
  sealed: z.int().optional(),
  copyOf,
});

/** Patches this uid at this resourceVersion, or nothing. */
export const patchEffect = z.object({
  effect: z.literal('patch'),
  target,
  /** A JSON Patch, as JSON. */
  patch: z.string(),
  subresource: z.literal('status').optional(),
  copyOf,
});

/** One call to the code of a resource. */
const call = z.object({
  resource: z.string(),
  method: z.enum(['create', 'update', 'remove']),
  /** The same in every call for one resource, from its creation to its removal. */
  key: z.string(),
  /** As JSON: its input, and the input and the result of the last create or update that succeeded. */
  input: z.string(),
  confirmed: z.string().nullable(),
});
export type Call = z.infer<typeof call>;

/** Changes something outside the cluster. The target is the object that stands for it in the log. */
export const callEffect = z.object({ effect: z.literal('call'), target: z.union([newTarget, target]), call });
export type CallEffect = z.infer<typeof callEffect>;

/** One write, with its preconditions. */
export type Effect = z.infer<typeof deleteEffect | typeof createEffect | typeof patchEffect> | CallEffect;

/** Identifies one attempt for good. It stands for the uid of what that attempt creates, until the uid is known. */
export function keyOfAttempt(position: number, at: Instant): string {
  return `${position}@${at}`;
}
