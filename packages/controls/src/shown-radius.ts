import { decide } from '@sexton/controllers';
import { type BlastRadius, canonicalJson, digestOf, type Instant } from '@sexton/model';
import type { Row, View } from '@sexton/state';
import { z } from 'zod';

/** What an approver sends back of the blast radius that their proposal had. */
export const shownRadius = z.object({
  blastRadius: z.object({ count: z.int(), kinds: z.record(z.string(), z.int()).optional() }).nullish(),
  radiusDigest: z.string().max(100).optional(),
});
type ShownRadius = z.infer<typeof shownRadius>;

/** A dependent that comes or goes makes no new decision, so the recorded radius may be old. */
export function radiusNow(
  view: View,
  { uid, rule, radius }: Row<'verdicts'>,
  now: Instant,
): BlastRadius | null {
  return decide(view, uid, now).find((verdict) => verdict.rule === rule)?.radius ?? radius;
}

/** Stands for a radius that the caller may not see. No answer has the store's id, so trying out counts gives nothing away. */
export function radiusDigestOf(
  storeId: string,
  { decision }: Row<'verdicts'>,
  radius: BlastRadius | null,
): string {
  return digestOf(canonicalJson([storeId, decision, radius?.kinds ?? {}]));
}

/**
 * Whether deleting a held object would take no more with it than when it was proposed. Leaving a field out never
 * skips the check: a digest alone must match, and with nothing at all the decision's own radius is the limit.
 */
export function isWithinShown(
  storeId: string,
  hold: Row<'verdicts'>,
  current: BlastRadius | null,
  { blastRadius, radiusDigest }: ShownRadius,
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
