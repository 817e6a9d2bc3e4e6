import type { Blocker } from '@sexton/queries';
import { allPass, filterBy, type Named } from './rights.ts';
import { WITHHELD } from './withheld.ts';

/** The blockers whose whole chain is visible, with no word of an object that is not. */
export async function restrictBlockers(
  blockers: readonly Blocker[],
  sees: (object: Named) => Promise<boolean>,
): Promise<Blocker[]> {
  const visible = await filterBy(blockers, (blocker) => allPass([...blocker.via, blocker], sees));
  return Promise.all(
    visible.map(async (blocker) => {
      const { reason, controller } = blocker;
      if (reason === 'in-use' || reason === 'not-deleted' || reason === 'shutting-down') return blocker;
      if (reason !== 'finalizer') return { ...blocker, detail: WITHHELD };
      if (controller && (await sees(controller))) return blocker;
      // The same is said whether there is no controller or a hidden one.
      return {
        ...blocker,
        detail: `It waits for ${blocker.finalizers.join(', ')}.`,
        controller: null,
        remedies: [],
      };
    }),
  );
}
