import { identity, instant, reconcileVerdict, writeVerdict } from '@sexton/model';
import { z } from 'zod';

const position = z.int();
const text = z.string();

/** An object that an enforced rule has matched. Only this store's Sexton may remove the finalizer from it. */
export const triggerRow = z.object({ uid: text, rule: text });

/** An object that Sexton has created, or may have. Until its uid is known, its attempt's token stands for that. */
export const generatedRow = identity.extend({
  address: text,
  rule: text,
  /** Null for what a controller returned. */
  template: z.int().nullable(),
  trigger: identity,
  triggerUid: text,
  triggerKind: text,
  /** The `instance` of the rule that manages it; null once it has been let go. */
  ruleInstance: position.nullable(),
  /** The rules through which it came to be, ending with its own. */
  lineage: z.array(text),
  attempt: position,
  at: instant,
  /** The position of the outcome in which the API server confirmed the create, if there is one. */
  answered: position.nullable(),
  /** The manifests whose fields it may have, and so the fields that are Sexton's. */
  applied: z.array(text),
  /** The signature of how the API server's last reply differed from the manifest. */
  accepted: text.nullable(),
  /** Null while it exists or may. It is `gone`, or a read has found it `absent` before any watch saw it. */
  closedAs: z.enum(['gone', 'absent']).nullable(),
});

export const writeState = z.enum(['in-place', 'pending', 'dry-run', 'held', 'failing']);
export type WriteState = z.infer<typeof writeState>;

/** The current decision in one slot of a trigger that still exists. `uid` is the trigger's. */
export const writeRow = writeVerdict.extend({
  uid: text,
  triggerKind: text,
  address: text,
  namespace: text,
  decision: position,
  basis: position,
  state: writeState,
  /** When it came to this state. */
  at: instant,
  /** When a worker should next try; null if nothing is owed. */
  owedAt: instant.nullable(),
});

/** The last run of a controller's `reconcile` on a trigger that it still matches. `uid` is the trigger's. */
export const reconciliationRow = reconcileVerdict.omit({ target: true, action: true }).extend({
  uid: text,
  resourceVersion: text,
  decision: position,
  basis: position,
  /** Its `context.now`. */
  time: instant,
  /** The run at which the output became what it is. */
  changedPosition: position,
  changedAt: instant,
  /** As in `generated`, for the trigger's status. */
  applied: z.array(text),
  accepted: text.nullable(),
});

/** The address of something that such a run read. For a list it has no name. */
export const dependencyRow = z.object({ uid: text, rule: text, key: text });

/** Every controller runs again on every trigger after this record. There is a row from the first controller on. */
export const resyncRow = z.object({ position });
