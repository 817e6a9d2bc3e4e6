import type { Snapshot } from '@sexton/engine';
import type { Instant, JsonObject } from '@sexton/model';
import type { Row } from '@sexton/state';
import { z } from 'zod';
import { fieldChange } from '../changes/field-changes.ts';
import { objectRef } from '../object-ref.ts';
import type { PastObject } from '../past/versions.ts';
import type { Edit, Point } from './timeline.ts';

export const mechanismName = z.enum([
  'rollout',
  'scale-down',
  'history-limit',
  'job-ttl',
  'claim-retention',
  'eviction',
  'preemption',
  'node-gone',
  'invalid-owner',
  'helm',
  'gitops-prune',
]);
export type MechanismName = z.infer<typeof mechanismName>;

const versionRef = objectRef.extend({ position: z.int(), at: z.string() });

export const mechanismDetail = z.object({
  /** Kubernetes does not record why it deletes something, so this is always worked out from the log. */
  certainty: z.literal('inferred'),
  /** What the mechanism deleted: the object itself, or one that took it along. */
  object: objectRef,
  summary: z.string(),
  /** The change that set it off. Null if there was none, or the log lacks it. */
  edit: versionRef.extend({ managers: z.array(z.string()), fields: z.array(fieldChange) }).nullable(),
  /** The versions that it rests on. */
  evidence: z.array(versionRef),
});
export type MechanismDetail = z.infer<typeof mechanismDetail>;

/** An object that something other than Sexton deleted, as it was at the first sign of that. */
export interface Deletion extends Point {
  readonly snapshot: Snapshot;
  readonly object: Row<'objects'>;
  readonly body: JsonObject;
  readonly requestedAt: Instant;
  readonly isForeground: boolean;
  /** The owner that controls it, as it then was. Undefined if it has none, or the log lacks that. */
  readonly controller: PastObject | undefined;
  /** The owner, claim or Node that went before it, and took it along. */
  readonly takenBy: Row<'objects'> | undefined;
}

export interface Finding {
  readonly mechanism: MechanismName;
  readonly summary: string;
  readonly edit?: Edit | undefined;
  readonly evidence: readonly (PastObject | undefined)[];
}

/** Finds nothing unless the evidence fits. A wrong cause is worse than none. */
export type Mechanism = (deletion: Deletion) => Promise<Finding | undefined>;
