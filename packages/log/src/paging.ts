import type { RecordQuery, RecordSource } from '@sexton/engine';
import type { StoredRecord } from '@sexton/model';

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
