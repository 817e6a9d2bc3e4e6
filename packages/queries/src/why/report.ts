import { blastRadius } from '@sexton/model';
import { z } from 'zod';
import { actor } from '../actors/actor.ts';
import { unseen } from '../caveats.ts';
import { deletionItem } from '../deletion-item.ts';
import { writeItem } from '../generated.ts';
import { mechanismDetail, mechanismName } from '../mechanisms/mechanism.ts';
import { objectRef } from '../object-ref.ts';
import { referrers } from '../referrers.ts';
import { blocker } from '../stuck/blocker.ts';
import { between } from './between.ts';
import { teardownRef } from './teardown.ts';

const text = z.string();

export interface WhyQuery {
  /** `KIND/NAME`, or a uid. */
  readonly object: string;
  readonly namespace?: string | undefined;
  /** For a caller with limited rights: the uids of those objects of this name that they may see. */
  readonly among?: readonly string[] | undefined;
}

export const evidenceItem = z.object({
  position: z.int(),
  at: text,
  /** The record's type. */
  type: text,
  /** The part that it plays in this story, such as `trigger` or `attempt`. */
  role: text,
  summary: text,
  /** For a deletion that was recorded late, when it happened. */
  between: between.nullable(),
  build: text,
  process: text,
});
export type EvidenceItem = z.infer<typeof evidenceItem>;

export const cause = objectRef.extend({
  /** What it was to the object before it in the chain. */
  link: z.enum(['trigger', 'owner', 'foreground-owner', 'namespace', 'crd']),
  /** A link is `recorded` in a decision of Sexton's, or `inferred` from the order of two deletions. */
  certainty: z.enum(['recorded', 'inferred']),
  /** When its own deletion came to its present state. */
  at: text.nullable(),
  /** If this is set, `at` is only when Sexton learnt of that. */
  between: between.nullable(),
  /** If Sexton deleted it, one of these says under what. */
  rule: text.nullable(),
  teardown: teardownRef.nullable(),
  /** Who chose to delete it. */
  actor: actor.nullable(),
});
export type Cause = z.infer<typeof cause>;

export const life = z.object({ uid: text, firstSeenAt: text, goneAt: text.nullable() });
export type Life = z.infer<typeof life>;

/** A deletion item, whose state is `alive` for an object that nothing is deleting. */
export const why = deletionItem.extend({
  summary: text,
  ruleVersion: z.int().nullable(),
  /** Every reason for which it is held. */
  holds: z.array(text),
  /** What would go with it, or went. Null if no deletion has come so near. */
  blastRadius: blastRadius.nullable(),
  /** Its ownerReferences. The state is `alive`, `gone`, `unseen`, or `invalid` for one that crosses namespaces. */
  owners: z.array(objectRef.extend({ controller: z.boolean(), state: text })),
  ...referrers.shape,
  /** Nearest first. */
  causes: z.array(cause),
  /** Whether the chain goes on past the last of them, which is then not its root. */
  causesTruncated: z.boolean(),
  /** If this is set, `at` is only when Sexton learnt of its state. Unlike `gap`, it covers events that came late. */
  between: between.nullable(),
  /** When its deletion was asked for. Null if it was not, or if that fell in a gap. */
  requestedAt: text.nullable(),
  /** Why Kubernetes or a tool deleted it, or what took it along. Null unless the evidence fits. */
  mechanism: mechanismName.nullable(),
  mechanismDetail: mechanismDetail.nullable(),
  /** For an object that is terminating, what it waits for in the end. */
  blockers: z.array(blocker),
  /** For an object that Sexton created. Unless it is `managed`, it is gone, was let go, or has outlived its rule. */
  generatedBy: z
    .object({ rule: text, template: z.int().nullable(), trigger: objectRef, managed: z.boolean() })
    .nullable(),
  /** For a trigger, its finalizer and all that it calls for. For a downstream, its own standing. */
  writes: z.array(writeItem),
  teardown: teardownRef.nullable(),
  /** Who chose to delete it, or its root cause. */
  actor: actor.nullable(),
  /** Whether the log has any audit event. Without one, no actor but a teardown's can be known. */
  audited: z.boolean(),
  /** For an absence that was inferred, the gap in which it happened. */
  gap: z.object({ from: text.nullable(), to: text }).nullable(),
  evidence: z.array(evidenceItem),
  /** Whether earlier decisions or attempts were left out of the evidence. */
  evidenceTruncated: z.boolean(),
  /** Other objects that have had this name, the latest first. */
  otherLives: z.array(life),
  unseen,
});
export type Why = z.infer<typeof why>;
