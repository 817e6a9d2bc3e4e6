import type { StuckItem } from './stuck.ts';

/** The uids of the other objects that an item waits for, at any remove. */
function awaitedBy({ uid, blockers }: StuckItem): (string | null)[] {
  return blockers.flatMap((blocker) =>
    [...blocker.via, blocker].flatMap((each) => (each.uid === uid ? [] : [each.uid])),
  );
}

/** The items that begin a chain, in the order given. One that is shown in another's chain gets none of its own. */
export function chainStarts(items: readonly StuckItem[]): StuckItem[] {
  const [shown, starts] = [new Set<string | null>(), new Set<StuckItem>()];
  const longestFirst = items
    .map((item) => ({ item, awaited: awaitedBy(item) }))
    .sort((a, b) => b.awaited.length - a.awaited.length);
  for (const { item, awaited } of longestFirst) {
    if (shown.has(item.uid)) continue;
    starts.add(item);
    for (const uid of awaited) shown.add(uid);
  }
  return items.filter((item) => starts.has(item));
}
