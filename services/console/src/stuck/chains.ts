import type { Blocker, StuckItem } from '@sexton/queries';
import { groupBy } from '../widgets/group-by.ts';
import { qualifiedKind } from '../widgets/object-name.tsx';

export type AlikeBlockers = readonly [Blocker, ...Blocker[]];

/** Blockers of one kind with one cause share a picture. */
export function groupAlike(blockers: readonly Blocker[]): Map<string, AlikeBlockers> {
  return groupBy(blockers, (blocker) => {
    const { via, reason, finalizers, controller } = blocker;
    return JSON.stringify([[...via, blocker].map(qualifiedKind), reason, finalizers, controller?.uid]);
  });
}

/** Whether the name of any object in an item's chains contains some text. */
export function mentions(item: StuckItem, text: string): boolean {
  return [item, ...item.blockers.flatMap((blocker) => [...blocker.via, blocker])].some(({ name }) =>
    name.toLowerCase().includes(text.toLowerCase()),
  );
}
