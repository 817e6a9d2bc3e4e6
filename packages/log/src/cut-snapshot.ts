import type { LogSource, RecordSource } from '@sexton/engine';
import {
  alteredRecord,
  batchesOf,
  type ChainBreak,
  checkLink,
  hashRecord,
  isRecordOf,
  MERGED_TABLES,
  missingRecords,
  Problem,
  parseJson,
  RECORD_VERSION,
  type RecordOf,
  type StoredRecord,
  sha256,
  tryDecodeRecord,
  upgradeRow,
} from '@sexton/model';
import { PROJECTION_VERSION, type Row, TABLE_NAMES, TABLES, type TableName, WHOLE } from '@sexton/state';
import { z } from 'zod';
import { pagesOf } from './paging.ts';
import { SnapshotParts } from './snapshot-parts.ts';
import type { PackedTables } from './tables/packed-tables.ts';

const ENTRIES_PER_PART = 1000;

/** A record from before the cut that stays: its position, its digest, and whether it has a living object's body. */
const keptRecord = z.tuple([z.int(), z.string(), z.boolean()]);
export type KeptRecord = z.infer<typeof keptRecord>;

const part = z.union([
  z.object({
    table: z.enum([...TABLE_NAMES, ...Object.keys(MERGED_TABLES)]),
    partitions: z.array(z.tuple([z.string(), z.array(z.looseObject({}))])),
  }),
  z.object({ kept: z.array(keptRecord) }),
]);

export interface Partition {
  readonly table: TableName;
  readonly key: string;
  readonly rows: readonly Row<TableName>[];
  /** Its rows were in a table or a partition of their own, and join those that the partition has. */
  readonly isAddition?: boolean;
}

/** Its neighbours are gone, so the chain can no longer vouch for it. */
export function digestOfKept(record: StoredRecord): string {
  return hashRecord(record.hash, record);
}

/** The records that stay come in ascending order, a page at a time. Their positions are returned too. */
export async function toSnapshotParts(
  tables: PackedTables,
  pages: AsyncIterable<readonly KeptRecord[]>,
): Promise<{ parts: SnapshotParts; kept: number[] }> {
  const [parts, kept] = [new SnapshotParts(), [] as number[]];
  for await (const page of pages) {
    parts.add({ kept: page });
    kept.push(...page.map(([position]) => position));
  }
  // The bodies are in the records that are kept.
  for (const table of TABLE_NAMES.filter((each) => each !== 'bodies'))
    for (const partitions of batchesOf(tables.partitions(table), ENTRIES_PER_PART))
      parts.add({ table, partitions });
  return { parts, kept };
}

/** A record that has been damaged past reading counts as none. Whoever checks the chain then comes upon it. */
export async function lastPruning(source: RecordSource): Promise<RecordOf<'pruned'> | undefined> {
  const [stored] = await source.records({ type: 'pruned', descending: true, limit: 1 });
  if (!stored) return undefined;
  const record = tryDecodeRecord(stored);
  const pruning = record && isRecordOf(record, 'pruned') ? record : undefined;
  const looksNewer =
    stored.version > RECORD_VERSION || (pruning?.entry.snapshot.version ?? 0) > PROJECTION_VERSION;
  if (!looksNewer) return pruning;
  const [before] = await source.records({ positions: [stored.position - 1], limit: 1 });
  if (before && checkLink(before, stored)) return undefined;
  throw new Problem('refused', `The log was pruned by a newer Sexton (${stored.build}). Upgrade this one.`);
}

/** A long read takes no lock, so records can go from under it. That is no damage. */
export async function requireSamePruning(
  source: RecordSource,
  pruning: RecordOf<'pruned'> | undefined,
): Promise<void> {
  if ((await lastPruning(source))?.position === pruning?.position) return;
  throw new Problem('unavailable', 'The log was pruned while it was being read. Try again.');
}

/** The projections as they stood at a pruning's cut, a little at a time, along with any damage. */
export async function* readSnapshot(
  source: LogSource,
  { entry: { cut, snapshot }, position }: RecordOf<'pruned'>,
): AsyncGenerator<Partition[] | ChainBreak> {
  const readPart = async (index: number) => {
    const text = (await source.snapshotPart(index)) ?? '';
    return sha256(text) === snapshot.parts[index] ? contentOf(text, snapshot.version) : undefined;
  };
  /** The parts that list kept records, and where each starts. Each is read again when the records come that far. */
  const lists: { index: number; from: number }[] = [];
  const damaged = (index: number): ChainBreak =>
    alteredRecord(position, `Part ${index} of the snapshot is not what record ${position} vouches for.`);
  for (const index of snapshot.parts.keys()) {
    const content = await readPart(index);
    if (!content) yield damaged(index);
    if (content?.kept) lists.push({ index, from: Math.min(...content.kept.map(([each]) => each)) });
    yield content?.partitions ?? [];
  }

  const kept = new Map<number, KeptRecord>();
  async function* readListsUpTo(last: number): AsyncGenerator<ChainBreak> {
    for (const { index } of lists.splice(0, lists.findLastIndex(({ from }) => from <= last) + 1)) {
      const content = await readPart(index);
      if (!content) yield damaged(index);
      for (const each of content?.kept ?? []) kept.set(each[0], each);
    }
  }
  for await (const page of pagesOf(source, { upTo: cut.position, withBodies: true })) {
    yield* readListsUpTo(page.at(-1)?.position ?? 0);
    const bodies: Partition[] = [];
    for (const record of page) {
      const { position, subject: uid, body } = record;
      const [, digest, isLiving] = kept.get(position) ?? [];
      kept.delete(position);
      if (digest !== digestOfKept(record))
        yield alteredRecord(position, `Record ${position} is not one that the snapshot vouches for.`);
      else if (isLiving && uid !== null && body !== null)
        bodies.push({ table: 'bodies', key: uid, rows: [{ uid, body }] });
    }
    yield bodies;
  }
  yield* readListsUpTo(Number.POSITIVE_INFINITY);
  for (const position of kept.keys()) yield missingRecords(position, position);
}

function contentOf(
  text: string,
  version: number,
): { kept?: KeptRecord[]; partitions?: Partition[] } | undefined {
  const { data } = part.safeParse(parseJson(text));
  if (!data || 'kept' in data) return data;
  const table = (MERGED_TABLES[data.table] ?? data.table) as TableName;
  const schema = z.array(TABLES[table].schema);
  const isWhole = TABLES[table].partition === null;
  const parsed = data.partitions.map(([key, rows]) => ({
    table,
    key: isWhole ? WHOLE : key,
    isAddition: table !== data.table || (isWhole && key !== WHOLE),
    rows: schema.safeParse(rows.map((row) => upgradeRow(version, data.table, row))).data,
  }));
  return parsed.every(({ rows }) => rows) ? { partitions: parsed as Partition[] } : undefined;
}
