export function* batchesOf<Item>(items: Iterable<Item>, size: number): Generator<Item[]> {
  let batch: Item[] = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Adds an item to the list under a key. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** The last item with each key, in the order in which the keys first appear. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Sorts by UTF-16 code unit, so that the order is the same in every locale. */
export function sortedBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Item[] {
  return [...items].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

/** Caches a function's results. A full cache is emptied, which costs less on each call than tracking what was used last. */
export function memoized<Result>(compute: (key: string) => Result, maxSize = 5000): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    if (results.size >= maxSize) results.clear();
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** Caches what is worked out from a value that never changes, such as a table's rows, for as long as that value is in use. */
export function memoizedFor<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** The items with each key, in the order in which the keys first appear. */
export function groupBy<Key, Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Leaves out the items of a list that were written as `condition && item`, and whose condition failed. */
export function compact<Item extends object>(
  items: readonly (Item | false | '' | null | undefined)[],
): Item[] {
  return items.filter((item): item is Item => Boolean(item));
}
