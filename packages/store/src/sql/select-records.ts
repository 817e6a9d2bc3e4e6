import type { RecordQuery } from '@sexton/engine';
import type { StoredRecord } from '@sexton/model';
import type { Database } from '../postgres/database.ts';
import { fromDelta } from '../postgres/delta.ts';
import type { FullBody, PackedRecord } from '../postgres/pack-records.ts';
import { Statement } from '../postgres/statement.ts';
import { escapeText, parseStored, unescapeText } from '../postgres/text-codec.ts';

const MAX_PAGE_BODY_LENGTH = 16 * 1024 * 1024;
const ENVELOPE =
  "position, at, version, type, subject, build, process, data::text, encode(hash, 'hex') as hash";

/** Stops PostgreSQL from scanning the whole log in position order to find one subject's records. */
const NOT_BY_INDEX = '+ 0';

type RecordRow = Omit<PackedRecord, 'data'> & { readonly data: string };

// Raw SQL, as this is a hot path: the planner follows the log with it, and workers read each decision.
export async function selectRecords(db: Database, query: RecordQuery): Promise<StoredRecord[]> {
  const { after, upTo, positions, subject, type, withBodies, descending, limit } = query;
  const statement = new Statement();
  const tests = [
    after !== undefined && `position > ${statement.bind(after)}`,
    upTo !== undefined && `position <= ${statement.bind(upTo)}`,
    positions !== undefined && `position = any(${statement.bind(positions)})`,
    // Only an equality lets the index give one subject's records in order.
    typeof subject === 'string' && `subject = ${statement.bind(escapeText(subject))}`,
    typeof subject === 'object' && `subject = any(${statement.bind(escapeText(subject))})`,
    type !== undefined && `type = ${statement.bind(type)}`,
  ].filter(Boolean);
  const rows = await statement.run<RecordRow>(
    db,
    `select ${ENVELOPE} ${withBodies ? ', body, base, body_length as "bodyLength"' : ''} from records
    where ${tests.join(' and ') || 'true'} order by position ${subject === undefined ? '' : NOT_BY_INDEX} ${descending ? 'desc' : ''} limit ${statement.bind(limit)}`,
  );
  if (!withBodies) return rows.map((row) => toRecord(row, null));

  let length = 0;
  const page = rows.filter(({ bodyLength }) => {
    length += bodyLength ?? 0;
    return length - (bodyLength ?? 0) < MAX_PAGE_BODY_LENGTH;
  });
  const bodies = await unpack(db, page);
  return page.map((row, index) => toRecord(row, bodies[index] ?? null));
}

/** The latest body of each of these objects that still exists. */
export async function selectBodies(
  db: Database,
  uids: readonly string[],
): Promise<{ uid: string; body: string }[]> {
  // Raw SQL here and in `unpack`, as this is a hot path: it loads the partitions of `bodies`.
  const statement = new Statement();
  const rows = await statement.run<Pick<RecordRow, 'body' | 'base'> & { uid: string }>(
    db,
    `select uid, body, base from objects join records using (position)
    where uid = any(${statement.bind(escapeText(uids))}) and gone_at is null`,
  );
  const bodies = await unpack(db, rows);
  return rows.flatMap(({ uid }, index) => {
    const body = bodies[index];
    return typeof body === 'string' ? { uid: unescapeText(uid), body } : [];
  });
}

async function unpack(
  db: Database,
  rows: readonly Pick<RecordRow, 'body' | 'base'>[],
): Promise<(string | null)[]> {
  const wanted = [...new Set(rows.flatMap(({ base }) => base ?? []))];
  const statement = new Statement();
  const text = `select position, body from full_bodies where position = any(${statement.bind(wanted)})`;
  const found = wanted.length > 0 ? await statement.run<Omit<FullBody, 'subject'>>(db, text) : [];
  const bases = new Map(found.map(({ position, body }) => [position, body]));
  return rows.map(({ body, base }) => {
    if (base === null) return body;
    const whole = bases.get(base) ?? null;
    return whole === null || body === null ? whole : fromDelta(whole, body);
  });
}

function toRecord(row: RecordRow, body: string | null): StoredRecord {
  const { position, at, version, type, subject, build, process, data, hash } = row;
  return {
    position,
    at,
    version,
    type: unescapeText(type),
    subject: unescapeText(subject),
    build: unescapeText(build),
    process: unescapeText(process),
    data: parseStored(data),
    body,
    hash,
  };
}
