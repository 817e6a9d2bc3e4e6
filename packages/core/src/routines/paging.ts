import type { StoredRecord } from '../log/record.ts';
import type { RecordQuery, RecordSource } from '../ports/store.ts';

const PAGE_SIZE = 1000;

/** Reads a stretch of the log a page at a time, so that memory does not follow its length. */
export async function* pagesOf(
  source: RecordSource,
  query: Omit<RecordQuery, 'limit' | 'descending'>,
): AsyncGenerator<StoredRecord[]> {
  let after = query.after ?? 0;
  while (after < (query.upTo ?? Number.POSITIVE_INFINITY)) {
    const page = await source.records({ ...query, after, limit: PAGE_SIZE });
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last.position;
  }
}
