import { describeObject, type Identity, sortedBy } from '@sexton/model';
import { objectNamed, referrersOf, rowOf, type View } from '@sexton/state';
import { z } from 'zod';
import { fromRef, objectRef, toRef } from './object-ref.ts';

const MAX_LISTED = 20;

export const referrers = z.object({
  /** The first 20 of the living objects that refer to it. */
  referrers: z.array(objectRef),
  referrerCount: z.int(),
});
export type Referrers = z.infer<typeof referrers>;

/** What a controller made comes last, as its maker says more. */
export function readReferrers(view: View, uid: string): Referrers {
  const object = rowOf(view, 'objects', uid);
  const isSuperseded = object?.goneAt && objectNamed(view, object)?.uid !== uid;
  const uids = object && !isSuperseded ? referrersOf(view, object) : [];
  const found = uids.flatMap((each) => rowOf(view, 'objects', each) ?? []);
  const placeOf = ({ uid, kind, name }: Identity): string =>
    `${view.rows('ownership', uid).length > 0}/${kind}/${name}`;
  return { referrers: sortedBy(found, placeOf).slice(0, MAX_LISTED).map(toRef), referrerCount: uids.length };
}

/** One sentence. Undefined if there are none. */
export function describeReferrers({ referrers: [first], referrerCount }: Referrers): string | undefined {
  if (!first) return undefined;
  return `${describeObject(fromRef(first))}${referrerCount > 1 ? ` and ${referrerCount - 1} more still refer` : ' still refers'} to it.`;
}
