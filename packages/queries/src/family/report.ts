import { z } from 'zod';
import { actor } from '../actors/actor.ts';
import { unseen } from '../caveats.ts';
import { objectRef } from '../object-ref.ts';
import { between } from '../why/between.ts';

const text = z.string();

/** One record that changed a relative, or that decided or did something about it. */
export const frame = z.object({
  position: z.int(),
  at: text,
  uid: text,
  /** The record's type. */
  type: text,
  /** What the object is from here on: `alive`, `terminating` or `gone`. Null if the record does not say. */
  state: text.nullable(),
  summary: text,
  /** If this is set, `at` is only when Sexton learnt of it. */
  between: between.nullable(),
  /** For an audit event, who asked for the deletion, and when. */
  actor: actor.nullable(),
});
export type Frame = z.infer<typeof frame>;

/** From an owner, a trigger, a Namespace or a CRD, to what depends on it. */
export const familyEdge = z.object({
  from: text,
  to: text,
  link: z.enum(['owner', 'trigger', 'namespace', 'crd']),
  rule: text.nullable(),
  /** The positions at which it was made and undone. Neither end's deletion undoes it. */
  since: z.int(),
  until: z.int().nullable(),
});
export type FamilyEdge = z.infer<typeof familyEdge>;

export const family = z.object({
  root: text,
  /** One that has no frame is known to the log only by name. */
  nodes: z.array(objectRef.extend({ uid: text })),
  edges: z.array(familyEdge),
  /** In the order in which things happened, which is not always that of their positions. */
  frames: z.array(frame),
  /** Whether relatives, or the earliest records, were left out. */
  truncated: z.boolean(),
  unseen,
});
export type Family = z.infer<typeof family>;
