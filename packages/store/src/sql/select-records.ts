import type { RecordQuery, StoredRecord } from '@sexton/core';
import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { escapeText, unescapeText } from '../postgres/text-codec.ts';

const MAX_PAGE_BODY_BYTES = 16 * 1024 * 1024;
const ENVELOPE = ['position', 'at', 'version', 'type', 'subject', 'build', 'process', 'data', 'hash'];

export async function selectRecords(db: Database, query: RecordQuery): Promise<StoredRecord[]> {
  const { after, upTo, positions, subject, type, withBodies, descending, limit } = query;
  const order = descending ? sql`position desc` : sql`position`;
  let page = db.selectFrom('records').selectAll().orderBy(order).limit(limit);
  if (after !== undefined) page = page.where('position', '>', after);
  if (upTo !== undefined) page = page.where('position', '<=', upTo);
  if (positions !== undefined) page = page.where('position', '=', sql`any(${positions})`);
  if (subject !== undefined) page = page.where('subject', '=', escapeText(subject));
  if (type !== undefined) page = page.where('type', '=', type);

  const envelope = sql.join(ENVELOPE.map((column) => sql.id(column)));
  // A text's length is in its header, so the bodies past the cut are never read.
  const statement = withBodies
    ? sql<StoredRecord>`
        select ${envelope}, body from (
          select *,
            sum(octet_length(body)) over (order by ${order}) - coalesce(octet_length(body), 0) as bytes_before
          from ${page} as page
        ) as sized
        where coalesce(bytes_before, 0) < ${MAX_PAGE_BODY_BYTES} order by ${order}`
    : sql<StoredRecord>`select ${envelope}, null as body from ${page} as page order by ${order}`;
  const { rows } = await statement.execute(db);
  return rows.map(({ body, ...envelope }) => ({ ...(unescapeText(envelope) as StoredRecord), body }));
}
