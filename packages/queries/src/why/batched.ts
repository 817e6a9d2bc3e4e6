import type { RecordQuery, Snapshot } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import { batchesOf, groupBy, type StoredRecord } from '@sexton/model';
import { queryRows, type Row, TABLES, type View } from '@sexton/state';
import DataLoader from 'dataloader';

const BATCH_SIZE = 250;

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
  const bySubject = (query: Omit<RecordQuery, 'limit'>): DataLoader<string, StoredRecord[]> =>
    groupedBy(
      (record) => record.subject ?? '',
      (subject) => allRecords(snapshot, { ...query, subject }),
    );
  const byPosition = (withBodies: boolean): DataLoader<number, StoredRecord[]> =>
    groupedBy(
      (record) => record.position,
      (positions) => allRecords(snapshot, { positions, withBodies }),
    );
  const [endings, decisions] = [
    bySubject({ type: 'gone', withBodies: true }),
    bySubject({ type: 'decision' }),
  ];
  const [whole, bodiless] = [byPosition(true), byPosition(false)];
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
      if (table === 'audits' && address?.in) {
        const found = await Promise.all(address.in.map((each) => audits.load(each)));
        return queryRows(found.flat(), query) as never;
      }
      return once([table, query], () => snapshot.select(table, query));
    },
    async records(query) {
      const { positions, subject, type, descending, limit, withBodies, upTo = Infinity, ...rest } = query;
      const isPlain = Object.keys(rest).length === 0;
      if (isPlain && positions?.[0] && positions.length === 1 && positions[0] <= upTo && !subject && !type)
        return (withBodies ? whole : bodiless).load(positions[0]);
      const loader = type === 'gone' ? endings : type === 'decision' ? decisions : undefined;
      if (isPlain && loader && typeof subject === 'string' && descending && !positions)
        return (await loader.load(subject))
          .filter(({ position }) => position <= upTo)
          .reverse()
          .slice(0, limit);
      return once(query, () => snapshot.records(query));
    },
  };
}

/** Asks one question of each of many objects, some hundreds at a time. A caller that stops early saves the rest. */
export async function* inBatches<Item, Answer>(
  snapshot: Snapshot,
  items: readonly Item[],
  ask: (snapshot: Snapshot, item: Item) => Promise<Answer>,
): AsyncGenerator<Answer> {
  for (const batch of batchesOf(items, BATCH_SIZE)) {
    const shared = batched(snapshot);
    yield* await Promise.all(batch.map((item) => ask(shared, item)));
  }
}

function groupedBy<Key, Item>(
  keyOf: (item: Item) => Key,
  load: (keys: readonly Key[]) => Promise<Item[]>,
): DataLoader<Key, Item[]> {
  return new DataLoader(async (keys) => {
    const groups = groupBy(await load(keys), keyOf);
    return keys.map((key) => groups.get(key) ?? []);
  });
}

async function allRecords(snapshot: Snapshot, query: Omit<RecordQuery, 'limit'>): Promise<StoredRecord[]> {
  const found: StoredRecord[] = [];
  for await (const page of pagesOf(snapshot, query)) found.push(...page);
  return found;
}
