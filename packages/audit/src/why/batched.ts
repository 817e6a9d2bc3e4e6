import {
  pagesOf,
  queryRows,
  type RecordQuery,
  type Row,
  type Snapshot,
  type StoredRecord,
  TABLES,
  type View,
} from '@sexton/core';
import DataLoader from 'dataloader';

/**
 * The same snapshot, for asking one question of many objects at once. The small reads that each
 * makes are gathered into a few large ones, and none is made twice.
 */
export function batched(snapshot: Snapshot): Snapshot {
  const evaluations = new DataLoader(
    (reads: readonly ((view: View) => unknown)[]) =>
      snapshot.evaluate((view) => reads.map((read) => read(view))),
    { cache: false },
  );
  const evaluate = <T>(read: (view: View) => T): Promise<T> => evaluations.load(read) as Promise<T>;
  const audits = groupedBy<string, Row<'audits'>>(
    (row) => row.address,
    (addresses) => snapshot.select('audits', { where: { address: { in: addresses } } }),
  );
  const endings = groupedBy<string, StoredRecord>(
    (record) => record.subject ?? '',
    (subject) => allRecords(snapshot, { subject, type: 'gone' }),
  );
  const positioned = groupedBy<number, StoredRecord>(
    (record) => record.position,
    (positions) => allRecords(snapshot, { positions }),
  );
  const asked = new Map<string, Promise<unknown>>();
  const once = <T>(question: unknown, ask: () => Promise<T>): Promise<T> => {
    const key = JSON.stringify(question);
    if (!asked.has(key)) asked.set(key, ask());
    return asked.get(key) as Promise<T>;
  };

  return {
    ...snapshot,
    evaluate,
    async select(table, query = {}) {
      const { uid, address } = (query.where ?? {}) as { uid?: unknown; address?: { in?: string[] } };
      if (typeof uid === 'string' && TABLES[table].partition === 'uid')
        return queryRows(await evaluate((view) => view.rows(table, uid)), query);
      if (table === 'audits' && address?.in)
        return queryRows(
          (await Promise.all(address.in.map((each) => audits.load(each)))).flat(),
          query,
        ) as never;
      return once([table, query], () => snapshot.select(table, query));
    },
    async records(query) {
      const { positions, subject, type, descending, limit, withBodies: _, ...rest } = query;
      const isPlain = Object.keys(rest).length === 0;
      if (isPlain && positions?.[0] && positions.length === 1 && !subject && !type)
        return positioned.load(positions[0]);
      if (isPlain && typeof subject === 'string' && type === 'gone' && descending && !positions)
        return (await endings.load(subject)).toReversed().slice(0, limit);
      return once(query, () => snapshot.records(query));
    },
  };
}

function groupedBy<Key, Item>(
  keyOf: (item: Item) => Key,
  load: (keys: readonly Key[]) => Promise<Item[]>,
): DataLoader<Key, Item[]> {
  return new DataLoader(async (keys) => {
    const groups = new Map(keys.map((key): [Key, Item[]] => [key, []]));
    for (const item of await load(keys)) groups.get(keyOf(item))?.push(item);
    return keys.map((key) => groups.get(key) ?? []);
  });
}

async function allRecords(snapshot: Snapshot, query: Omit<RecordQuery, 'limit'>): Promise<StoredRecord[]> {
  const found: StoredRecord[] = [];
  for await (const page of pagesOf(snapshot, { ...query, withBodies: true })) found.push(...page);
  return found;
}
