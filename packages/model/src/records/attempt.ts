import { z } from 'zod';
import { target } from '../objects/identity.ts';
import { instant } from '../time/instant.ts';
import { type ControllerName, releaseRequest, restoreOrigin } from './decision.ts';
import { callEffect, createEffect, deleteEffect, patchEffect } from './effect.ts';
import { recordedFailure } from './failure.ts';
import { verb, writeVerdict } from './generate-verdict.ts';

/**
 * An object has slots, and each slot has one attempt open at most. These are the slots for deleting it, creating it
 * again, the patches that go with that, and taking Sexton's finalizer off it. All others are for what is generated for it.
 */
export const SLOTS = {
  delete: '#delete',
  restore: '#restore',
  restorePatch: '#restore-patch',
  release: '#release',
} as const;

export function isGenerateSlot(slot: string): boolean {
  return !slot.startsWith('#');
}

const envelope = z.object({
  type: z.literal('attempt'),
  decider: z.int(),
  /** Null for a restore or a release in format 1, which recorded none. */
  decision: z.int().nullable(),
  /** The object that was decided on: a trigger for what is generated, and the deleted object for a restore. */
  uid: z.string(),
  slot: z.string(),
});

const cleaning = envelope.extend({ controller: z.literal('cleanup'), rule: z.string() });

const generating = envelope.extend({
  controller: z.literal('generate'),
  ...writeVerdict.pick({ trigger: true, rule: true, change: true }).shape,
  verb,
  aim: z.string(),
  /** For a downstream: its template's index, and what that came to, as JSON. */
  template: z.int().nullable(),
  manifest: z.string().nullable(),
});

const restoring = envelope.extend({ controller: z.literal('restore'), ...restoreOrigin.shape });

/** An effect that is about to be sent, with what its controller needs to know of it later. */
export const attemptEntry = z.discriminatedUnion('controller', [
  z.discriminatedUnion('effect', [
    cleaning.extend(deleteEffect.shape),
    cleaning.extend({ ...callEffect.shape, target }),
  ]),
  z.discriminatedUnion('effect', [
    generating.extend(createEffect.shape),
    generating.extend(patchEffect.shape),
    generating.extend(callEffect.shape),
  ]),
  envelope.extend({ controller: z.literal('teardown'), teardown: z.int(), ...deleteEffect.shape }),
  z.discriminatedUnion('effect', [restoring.extend(createEffect.shape), restoring.extend(patchEffect.shape)]),
  envelope.extend({ controller: z.literal('release'), ...releaseRequest.shape, ...patchEffect.shape }),
]);

export type Attempt = z.infer<typeof attemptEntry>;
export type AttemptOf<Name extends ControllerName> = Extract<Attempt, { controller: Name }>;

type WithoutEnvelope<Each> = Each extends Attempt
  ? Omit<Each, 'type' | 'controller' | 'decider' | 'decision'>
  : never;

/** What a controller asks to have sent. The engine adds the rest of the attempt. */
export type RequestOf<Name extends ControllerName = ControllerName> = WithoutEnvelope<AttemptOf<Name>>;

/**
 * A delete ends as `deleted` or `terminating`, and a create or a patch as `done`. `absent` and `conflict` wrote nothing.
 * Whether `failed` did depends on its reason. `unrecorded` closes an attempt whose sender died before it could say.
 */
export const outcomeResult = z.enum([
  'deleted',
  'terminating',
  'done',
  'absent',
  'conflict',
  'failed',
  'unrecorded',
]);
export type OutcomeResult = z.infer<typeof outcomeResult>;

export const outcomeEntry = z.object({
  type: z.literal('outcome'),
  attempt: z.int(),
  uid: z.string(),
  slot: z.string(),
  result: outcomeResult,
  /** All that is taken from a reply. The object itself comes by the watch alone, in its proper order. */
  written: z
    .object({ uid: z.string(), resourceVersion: z.string(), accepted: z.string().nullable() })
    .nullable(),
  failure: recordedFailure.nullable(),
  retryAt: instant.nullable(),
});
export type Outcome = z.infer<typeof outcomeEntry>;

/** Whether the request may have been carried out, though no reply says so. */
export function isUnanswered({ result, failure }: Outcome): boolean {
  return result === 'unrecorded' || failure?.reason === 'no-reply' || failure?.reason === 'malformed';
}
