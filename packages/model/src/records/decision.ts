import { z } from 'zod';
import { sameJson } from '../json/canonical-json.ts';
import { target } from '../objects/identity.ts';
import { instant } from '../time/instant.ts';
import { verdict } from './cleanup-verdict.ts';
import { createEffect, newTarget, patchEffect } from './effect.ts';
import { writeVerdict } from './generate-verdict.ts';
import { person } from './person.ts';
import { reconcileVerdict } from './reconciliation.ts';
import { stepReason } from './teardown.ts';

/** Who asked for a restore. `uid` is that of the object that was deleted, and `source` the record of its body. */
export const restoreOrigin = z.object({ uid: z.string(), by: person, source: z.int() });

/** A restore creates an object, and may then need patches to put it back to work. */
const restoreRequest = restoreOrigin.extend({
  write: z.discriminatedUnion('effect', [createEffect, patchEffect]),
});
export type RestoreRequest = z.infer<typeof restoreRequest>;

/** Who asked for Sexton's finalizer to be taken off, and the object as they found it. */
export const releaseRequest = z.object({ by: person, target, finalizers: z.array(z.string()) });
export type ReleaseRequest = z.infer<typeof releaseRequest>;

const teardownVerdict = z.object({
  teardown: z.int(),
  target,
  action: z.enum(['delete', 'hold']),
  ...stepReason.shape,
});

const restoreVerdict = restoreRequest.extend({
  target: z.union([newTarget, target]),
  action: z.enum(['write', 'hold']),
  reason: z.enum(['requested', 'paused', 'not-deleted']),
  detail: z.string(),
});

const releaseVerdict = releaseRequest.extend({
  action: z.literal('write'),
  reason: z.literal('requested'),
  detail: z.string(),
});

const envelope = z.object({
  type: z.literal('decision'),
  /** The controller's version. */
  decider: z.int(),
  /** The position up to which the log was folded, and the time that the controller was given. */
  basis: z.int(),
  time: instant,
});

/** A verdict as the log keeps it, with all that replay needs to reach it again. */
export const decisionEntry = z.discriminatedUnion('controller', [
  envelope.extend({ controller: z.literal('cleanup'), ...verdict.shape }),
  envelope.extend({ controller: z.literal('generate'), ...writeVerdict.shape }),
  envelope.extend({ controller: z.literal('teardown'), ...teardownVerdict.shape }),
  envelope.extend({ controller: z.literal('restore'), ...restoreVerdict.shape }),
  envelope.extend({ controller: z.literal('release'), ...releaseVerdict.shape }),
  envelope.extend({ controller: z.literal('reconcile'), ...reconcileVerdict.shape }),
]);

export type Decision = z.infer<typeof decisionEntry>;
export type ControllerName = Decision['controller'];
export type DecisionOf<Name extends ControllerName> = Extract<Decision, { controller: Name }>;

/** What a controller says. The engine adds the rest of the decision. */
export type VerdictOf<Name extends ControllerName = ControllerName> = {
  [Each in Name]: Omit<DecisionOf<Each>, keyof z.infer<typeof envelope> | 'controller'>;
}[Name];

export function isDecisionOf<Name extends ControllerName>(
  entry: { readonly type: string; readonly controller?: string },
  controller: Name,
): entry is DecisionOf<Name> {
  return entry.type === 'decision' && entry.controller === controller;
}

/** Whether a verdict calls for the executor: for an effect, or for the read that must come before one. */
export function isToAct({ action }: Pick<Decision, 'action'>): boolean {
  return action === 'delete' || action === 'write' || action === 'look';
}

/** The fields of one verdict that another has otherwise. The sentence in `detail` does not count, so its wording can improve. */
export function differingFields(verdict: object, other: object): string[] {
  return Object.entries(verdict).flatMap(([field, value]) =>
    field === 'detail' || sameJson(value, Reflect.get(other, field)) ? [] : field,
  );
}

/** Two decisions with the same key answer the same question, so the later one replaces the earlier. */
export function keyOfDecision(decision: Decision): string {
  const { controller, target } = decision;
  if (controller === 'generate') return `${controller}/${decision.trigger.uid}/${decision.slot}`;
  return `${controller}/${target.uid}/${'rule' in decision ? decision.rule : ''}`;
}
