import { z } from 'zod';
import { sameJson } from '../json/canonical-json.ts';
import { type ObjectName, target, triggerRef } from '../objects/identity.ts';
import { mode } from '../rules/rule-schema.ts';
import { instant } from '../time/instant.ts';

export const action = z.enum(['none', 'wait', 'hold', 'dry-run', 'delete']);
export type Action = z.infer<typeof action>;

/** docs/reference/states.md says what each means, and what to do about it. */
export const reason = z.enum([
  // none
  'trigger-alive',
  'not-expired',
  'in-use',
  'recently-used',
  'use-unknown',
  'orphan-intended',
  'wanted-again',
  'let-go',
  'no-longer-matches',
  'rule-removed',
  'out-of-view',
  'new-epoch',
  // wait
  'trigger-unseen',
  'grace',
  'confirming',
  'listing',
  // hold
  'keep',
  'protected',
  'paused',
  'budget',
  'recreated',
  'controller-owned',
  'takes-protected',
  'blast-radius-unknown',
  'clock-skew',
  'policy-unknown',
  'ttl-invalid',
  'condition-error',
  'condition-redacted',
  'age-unknown',
  'body-unreadable',
  'no-uid',
  'link-invalid',
  'trigger-kind-unknown',
  'trigger-kind-unwatched',
  'trigger-never-seen',
  'trigger-replaced',
  'trigger-unreadable',
  'restored-from-backup',
  'rule-missing',
  'never-used',
  'unconfirmed',
  'kind-blind',
  // dry-run and delete
  'trigger-gone',
  'policy-gone',
  'expired',
  'unused',
  'trigger-terminating',
  'trigger-unmatched',
  'not-generated',
  'rule-deleted',
]);
export type Reason = z.infer<typeof reason>;

export const evidence = z.object({
  role: z.enum([
    'object',
    'rule',
    'trigger',
    'read',
    'coverage',
    'policy',
    'owner',
    'dependent',
    'list',
    'budget',
    'approval',
    'pause',
    'clock',
    'creation',
    'referrer',
    'reconciliation',
    'source',
  ]),
  position: z.int(),
});
export type Evidence = z.infer<typeof evidence>;

/** A downstream's tie to its trigger, and when the log first showed it. */
export const link = z.object({
  trigger: triggerRef,
  position: z.int(),
  at: instant,
  /** For a trigger that is any object with some labels: those labels. The trigger is then the last that had them. */
  labels: z.record(z.string(), z.string()).optional(),
});
export type Link = z.infer<typeof link>;

/** What would go with an object. */
export const blastRadius = z.object({
  count: z.int(),
  kinds: z.record(z.string(), z.int()),
  /** When the oldest live list behind this was recorded; null if it needed none. */
  listedAt: instant.nullable(),
});
export type BlastRadius = z.infer<typeof blastRadius>;

/** What one rule says about one object. */
export const verdict = z.object({
  epoch: z.int(),
  target,
  rule: z.string(),
  /** The position of the rule's version. */
  ruleVersion: z.int(),
  mode,
  action,
  reason,
  /** The reason as a sentence. Replay does not compare it, so its wording can improve. */
  detail: z.string(),
  /** Every reason for which it is held, the first of them being `reason`. */
  holds: z.array(reason),
  link: link.nullable(),
  /** When the grace period began, once it has. */
  since: instant.nullable(),
  /** When time alone will change the verdict. */
  wakeAt: instant.nullable(),
  /** Whether the verdict waits for a live read of the trigger. */
  needsRead: z.boolean(),
  /** Whether it waits for live lists of kinds that are not watched. */
  needsList: z.boolean(),
  /** Null until the guards have come to it. */
  radius: blastRadius.nullable(),
  evidence: z.array(evidence),
});
export type Verdict = z.infer<typeof verdict>;

/** A rule's condition applied to an object, before the guards and the rule's mode are applied. */
export interface Finding
  extends Partial<
    Pick<Verdict, 'holds' | 'link' | 'since' | 'wakeAt' | 'needsRead' | 'needsList' | 'radius' | 'evidence'>
  > {
  readonly action: Exclude<Action, 'dry-run'>;
  readonly reason: Reason;
  /** For `grace`, only the cause. The verdict adds when the grace period ends. */
  readonly detail: string;
  /** A reason of the finding's own not to delete. It is listed with the guards' objections. */
  readonly doubt?: Doubt;
}

/** Why it is not certain that someone meant to delete a rule that is gone. */
export const removalDoubt = z.enum(['not-loaded', 'all-files-gone', 'crd-removed', 'unseen']);
export type RemovalDoubt = z.infer<typeof removalDoubt>;

export type Doubt =
  | { readonly reason: 'policy-unknown'; readonly policy: ObjectName; readonly because: string }
  | { readonly reason: 'rule-missing'; readonly removal: RemovalDoubt };

const CONCLUSION = [
  'epoch',
  'ruleVersion',
  'action',
  'reason',
  'holds',
  'link',
  'since',
  'wakeAt',
  'needsRead',
  'needsList',
] as const;
export type Conclusion = Pick<Verdict, (typeof CONCLUSION)[number]>;

/** A new version of the object, or newer evidence of the same thing, is not a new conclusion. */
export function sameConclusion(a: Conclusion, b: Conclusion): boolean {
  return CONCLUSION.every((field) => sameJson(a[field], b[field]));
}

/** A verdict that only ends an earlier one, and leaves no verdict in its place. */
export function isRetraction({ reason }: Pick<Verdict, 'reason'>): boolean {
  return ['no-longer-matches', 'wanted-again', 'let-go', 'rule-removed', 'out-of-view', 'new-epoch'].includes(
    reason,
  );
}
