import { z } from 'zod';
import { nameOf, type ObjectName, objectName, target } from '../objects/identity.ts';
import { propagation } from '../rules/rule-schema.ts';
import type { Instant } from '../time/instant.ts';

/** The name of an object that is yet to be created. */
export const newTarget = objectName.extend({ uid: z.null(), resourceVersion: z.null() });

export function toBeCreated(name: ObjectName): z.infer<typeof newTarget> {
  return { ...nameOf(name), uid: null, resourceVersion: null };
}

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
});

/** Patches this uid at this resourceVersion, or nothing. */
export const patchEffect = z.object({
  effect: z.literal('patch'),
  target,
  /** A JSON Patch, as JSON. */
  patch: z.string(),
  subresource: z.literal('status').optional(),
});

/** One write to the cluster, with its preconditions. */
export type Effect = z.infer<typeof deleteEffect | typeof createEffect | typeof patchEffect>;

/** Identifies one attempt for good. It stands for the uid of what that attempt creates, until the uid is known. */
export function keyOfAttempt(position: number, at: Instant): string {
  return `${position}@${at}`;
}
