import type { RecordQuery, RecordSource } from '@sexton/engine';
import type { StoredRecord } from '@sexton/model';

const PAGE_SIZE = 1000;

/** Reads a stretch of the log a page at a time, so that memory does not follow its length. */
export async function* pagesOf(
  source: RecordSource,
  query: Omit<RecordQuery, 'limit' | 'descending'>,
): AsyncGenerator<StoredRecord[]> {
  const pageAfter = async (after: number): Promise<StoredRecord[]> =>
    after < (query.upTo ?? Number.POSITIVE_INFINITY)
      ? source.records({ ...query, after, limit: PAGE_SIZE })
      : [];
  for (
    let page = await pageAfter(query.after ?? 0);
    page.length > 0;
    page = await pageAfter(page.at(-1)?.position ?? 0)
  )
    yield page;
}
