import type { Restoration } from '@sexton/queries';
import { filterBy, type Named } from './rights.ts';
import { redactCaveats } from './withheld.ts';

/** These warnings would tell of other objects, such as whether a trigger exists or who has a volume. */
const REPLACED: Readonly<Record<string, string>> = {
  rule: 'A rule may delete it again.',
  volume: 'What becomes of its data depends on its volume.',
  'data-lost': 'Its data does not come back. It gets a new, empty volume.',
};
const DROPPED = ['needs-absent', 'needs-unrecorded'];

/** Only the items that the caller may get, and that were taken along by none that they may not. */
export async function restrictRestoration(
  restoration: Restoration,
  sees: (object: Named) => Promise<boolean>,
): Promise<Restoration> {
  const visible = await filterBy(restoration.items, sees);
  const shown = new Set<string | null>([null]);
  for (let size = 0; size < shown.size; ) {
    size = shown.size;
    for (const { uid, cause } of visible) if (shown.has(cause)) shown.add(uid);
  }
  const items = visible
    .filter(({ uid }) => shown.has(uid))
    .map((item) => ({
      ...item,
      needs: item.needs.filter((uid) => shown.has(uid)),
      warnings: item.warnings
        .filter(({ code }) => !DROPPED.includes(code))
        .map(({ code, message }) => ({ code, message: REPLACED[code] ?? message })),
    }));
  return redactCaveats({ ...restoration, items });
}
