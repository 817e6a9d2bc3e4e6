import { decide } from '@sexton/controllers';
import { type BlastRadius, canonicalJson, digestOf, type Instant } from '@sexton/model';
import type { Row, View } from '@sexton/state';
import { z } from 'zod';

/** The blast radius of the proposal, as the client sends it back with an approval. */
export const proposedRadius = z.object({
  blastRadius: z.object({ count: z.int(), kinds: z.record(z.string(), z.int()).optional() }).nullish(),
  radiusDigest: z.string().max(100).optional(),
});
type ProposedRadius = z.infer<typeof proposedRadius>;

/** Computes the current blast radius. The recorded one can be stale, as a new dependent causes no new decision. */
export function radiusNow(
  view: View,
  { uid, rule, radius }: Row<'verdicts'>,
  now: Instant,
): BlastRadius | null {
  return decide(view, uid, now).find((verdict) => verdict.rule === rule)?.radius ?? radius;
}

/** A digest of a radius that the caller may not see. The store's id is a secret salt, so guessing reveals nothing. */
export function radiusDigestOf(
  storeId: string,
  { decision }: Row<'verdicts'>,
  radius: BlastRadius | null,
): string {
  return digestOf(canonicalJson([storeId, decision, radius?.kinds ?? {}]));
}

/**
 * Whether a held object's blast radius is no larger than it was in the proposal. Omitting a field never skips the
 * check: a digest alone must match, and with neither field the decision's own radius is the limit.
 */
export function isWithinProposed(
  storeId: string,
  hold: Row<'verdicts'>,
  current: BlastRadius | null,
  { blastRadius, radiusDigest }: ProposedRadius,
): boolean {
  if (!blastRadius && radiusDigest !== undefined)
    return radiusDigest === radiusDigestOf(storeId, hold, current);
  const { count, kinds } = blastRadius ?? hold.radius ?? { count: 0, kinds: {} };
  const limits = kinds && new Map(Object.entries(kinds));
  return (
    (current?.count ?? 0) <= count &&
    Object.entries(current?.kinds ?? {}).every(([kind, found]) => !limits || found <= (limits.get(kind) ?? 0))
  );
}
