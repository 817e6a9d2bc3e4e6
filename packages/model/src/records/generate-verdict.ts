import { z } from 'zod';
import { sameJson } from '../json/canonical-json.ts';
import { identity, objectName } from '../objects/identity.ts';
import { instant } from '../time/instant.ts';
import { evidence } from './cleanup-verdict.ts';

/** `finalize` puts Sexton's finalizer on a trigger, and `release` takes it off. `status` writes a trigger's status. */
export const verb = z.enum(['finalize', 'release', 'create', 'update', 'status']);
export type Verb = z.infer<typeof verb>;

/** docs/reference/states.md says what each means, and what to do about it. */
export const writeReason = z.enum([
  // none
  'in-place',
  'not-wanted',
  // wait
  'finalizer-first',
  'syncing',
  'namespace-missing',
  'predecessor',
  'unconfirmed',
  'downstreams-remain',
  // hold
  'paused',
  'kind-blind',
  'out-of-view',
  'name-taken',
  'protected',
  'loop',
  'template-failed',
  'reconcile-failed',
  'controller-missing',
  'immutable',
  'source-missing',
  'source-refuses',
  // dry-run and write
  'matched',
  'missing',
  'drifted',
  'nothing-owed',
]);
export type WriteReason = z.infer<typeof writeReason>;

/** The slot of a trigger's finalizer. Each rule has one under its name, and one for each object that it wants. */
export const FINALIZER_SLOT = '';

/** The slot in which a controller writes its trigger's status. */
export function statusSlotOf(rule: string): string {
  return `${rule}/status`;
}

/** What Sexton should write for one trigger, in one of its slots. Deletions have verdicts of their own. */
export const writeVerdict = z.object({
  epoch: z.int(),
  trigger: identity,
  slot: z.string(),
  rule: z.string(),
  /** `look` is a live read, to learn what became of a create. */
  action: z.enum(['none', 'wait', 'hold', 'dry-run', 'look', 'write']),
  /** What it does, or would were nothing in its way. */
  verb: verb.nullable(),
  reason: writeReason,
  detail: z.string(),
  /** With no uid, a name that is to be created. */
  target: objectName.extend({ uid: z.string().nullable(), resourceVersion: z.string().nullable() }),
  /** What is wanted: the digest of a manifest, or the finalizer's verb. Retries back off for as long as it is the same. */
  aim: z.string().nullable(),
  /** For an update, the digest of its patch. */
  change: z.string().nullable(),
  /** For an enforced rule's own downstream, the rule's `instance`. This is how a rule comes to manage again what it had let go. */
  ruleInstance: z.int().nullable(),
  wakeAt: instant.nullable(),
  evidence: z.array(evidence),
});
export type WriteVerdict = z.infer<typeof writeVerdict>;

export type WriteFinding = Pick<WriteVerdict, 'action' | 'reason' | 'detail'> &
  Partial<Pick<WriteVerdict, 'verb' | 'target' | 'aim' | 'change' | 'ruleInstance' | 'wakeAt' | 'evidence'>>;

const CONCLUSION = [
  'epoch',
  'rule',
  'action',
  'verb',
  'reason',
  'aim',
  'change',
  'ruleInstance',
  'wakeAt',
] as const;
type Conclusion = Pick<WriteVerdict, (typeof CONCLUSION)[number] | 'target'>;

/** A new version of the trigger, the rule or the downstream is not a new conclusion. */
export function sameWriteConclusion(a: Conclusion, b: Conclusion): boolean {
  return CONCLUSION.every((field) => sameJson(a[field], b[field])) && a.target.uid === b.target.uid;
}

type Request = Pick<WriteVerdict, 'aim' | 'change'>;

/** Whether the backoff after an attempt applies to a verdict. After a failure, a different request need not wait. */
export function bearsOn(
  attempt: Request & { readonly failure: string | null },
  { aim, change }: Request,
): boolean {
  return attempt.aim === aim && (attempt.failure === null || attempt.change === change);
}
