import type { RecordQuery, RecordSource } from '@sexton/engine';
import {
  decodeRecord,
  type EntryType,
  isRecordOf,
  type RecordOf,
  type StoredRecord,
  storedTypesOf,
} from '@sexton/model';

const PAGE_SIZE = 1000;

/** Reads part of the log a page at a time, so that memory does not follow its length. */
export async function* pagesOf(
  source: RecordSource,
  query: Omit<RecordQuery, 'limit' | 'descending'>,
): AsyncGenerator<StoredRecord[]> {
  for (let after = query.after ?? 0; after < (query.upTo ?? Number.POSITIVE_INFINITY); ) {
    const page = await source.records({ ...query, after, limit: PAGE_SIZE });
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last.position;
  }
}

/** The last records of a type, newest first, under whichever names the releases that wrote them stored it. */
export async function latestRecordsOfType<Type extends EntryType>(
  source: RecordSource,
  type: Type,
  query: Pick<RecordQuery, 'subject' | 'upTo' | 'limit'>,
): Promise<RecordOf<Type>[]> {
  const found: StoredRecord[] = [];
  for (const stored of storedTypesOf(type))
    found.push(...(await source.records({ ...query, type: stored, descending: true })));
  return found
    .sort((a, b) => b.position - a.position)
    .slice(0, query.limit)
    .map(decodeRecord)
    .filter((record) => isRecordOf(record, type));
}
