import type { Referrers } from '@sexton/queries';
import { filterBy, type Named } from './rights.ts';

/** Only the visible referrers, and a count of no others. */
export async function restrictReferrers(
  { referrers: all }: Referrers,
  sees: (object: Named) => Promise<boolean>,
): Promise<Referrers> {
  const referrers = await filterBy(all, sees);
  return { referrers, referrerCount: referrers.length };
}
