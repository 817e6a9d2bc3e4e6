import { decide } from '@sexton/controllers';
import { measureBlastRadius } from '@sexton/guards';
import { type BlastRadius, canonicalJson, DECIDER_VERSION, digestOf, type Instant } from '@sexton/model';
import { isActive, type Row, rowOf, ruleNamed, type View } from '@sexton/state';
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

/** All else that would go with some held objects. One can contain another, and two can share a dependent. */
export function combinedRadius(view: View, holds: readonly Row<'verdicts'>[]): Omit<BlastRadius, 'listedAt'> {
  const counted = new Set(holds.map(({ uid }) => uid));
  const radius = { count: 0, kinds: {} as Record<string, number> };
  for (const hold of holds) {
    const [object, rule] = [rowOf(view, 'objects', hold.uid), ruleNamed(view, hold.rule)];
    if (!object || !rule || !isActive(rule)) continue;
    const { members } = measureBlastRadius({ view, object, rule, decider: DECIDER_VERSION }, hold.since);
    for (const { uid, kind } of members) {
      if (counted.has(uid)) continue;
      counted.add(uid);
      radius.count += 1;
      radius.kinds[kind] = (radius.kinds[kind] ?? 0) + 1;
    }
  }
  return radius;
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
