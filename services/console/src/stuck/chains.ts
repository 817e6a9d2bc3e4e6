import type { Blocker, StuckItem } from '@sexton/queries';
import { groupBy } from '../widgets/group-by.ts';
import { qualifiedKind } from '../widgets/object-name.tsx';

export type AlikeBlockers = readonly [Blocker, ...Blocker[]];

/** The uids of the other objects that an item waits for, at any remove. */
function awaitedBy({ uid, blockers }: StuckItem): (string | null)[] {
  return blockers.flatMap((blocker) =>
    [...blocker.via, blocker].flatMap((each) => (each.uid === uid ? [] : [each.uid])),
  );
}

/** The items that begin a chain, in the order given. One that is drawn in another's chain gets none of its own. */
export function chainStarts(items: readonly StuckItem[]): StuckItem[] {
  const [drawn, starts] = [new Set<string | null>(), new Set<StuckItem>()];
  const longestFirst = items
    .map((item) => ({ item, awaited: awaitedBy(item) }))
    .sort((a, b) => b.awaited.length - a.awaited.length);
  for (const { item, awaited } of longestFirst) {
    if (drawn.has(item.uid)) continue;
    starts.add(item);
    for (const uid of awaited) drawn.add(uid);
  }
  return items.filter((item) => starts.has(item));
}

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
