import type { Cursor } from '@sexton/engine';
import { uniqueBy } from '@sexton/model';
import type { ChangeMarks } from '../postgres/change-marks.ts';
import type { Database } from '../postgres/database.ts';
import type { FullBody, Packed, PackedRecord } from '../postgres/pack-records.ts';
import type { Checkpoint } from '../postgres/row-cache.ts';
import type { RowChanges } from '../postgres/row-changes.ts';
import { APPEND_CHANNEL } from '../postgres/session.ts';
import { Statement } from '../postgres/statement.ts';
import { escapeText, stringifyStored } from '../postgres/text-codec.ts';
import { SERVER_RUN } from '../rollback/store-identity.ts';
import { writeRows } from './write-rows.ts';

export interface Commit extends Packed {
  readonly changes: readonly RowChanges[];
  readonly marks?: ChangeMarks;
  readonly cursors: readonly Cursor[];
}

/** Makes each part of the statement wait for the lock, and do nothing if the condition on the head failed. */
const IF_LOCKED = 'exists (select from locked)';

/** JSON text never contains this character unescaped, so it can separate bodies without any quoting. */
const BETWEEN_BODIES = '\x1e';

/**
 * Takes the log's lock, and writes records, projections, cursors and the new head, all in one statement.
 * With `after`, it writes only if the store is still at that checkpoint and server run, and returns whether it was.
 *
 * Raw SQL, as this is a hot path: it is the one round trip of every append.
 */
export async function writeCommit(
  db: Database,
  { records, fullBodies, changes, marks = {}, cursors }: Commit,
  after?: Checkpoint & { readonly serverRun: string },
): Promise<boolean> {
  const statement = new Statement();
  const head = records.at(-1);
  const lastCursors = uniqueBy(cursors, ({ kind, namespace }) => `${kind}/${namespace}`);
  const steps = [
    ...writeRows(statement, { table: 'cursors', written: lastCursors }, IF_LOCKED),
    ...changes.flatMap((each) => writeRows(statement, each, IF_LOCKED)),
    ...(fullBodies.length > 0 ? [insertFullBodies(statement, fullBodies)] : []),
  ];
  if (head) {
    steps.push(
      insertRecords(statement, records),
      `update log_head set position = ${statement.bind(head.position)}, hash = ${statement.bind(head.hash)} where ${IF_LOCKED}`,
      `update checkpoint set position = ${statement.bind(head.position)}, marks = marks || ${statement.bind(JSON.stringify(marks))}::jsonb where ${IF_LOCKED}`,
    );
  }
  const source = after
    ? `log_head join checkpoint using (position) where hash = ${statement.bind(after.hash)} and rebuild_id = ${statement.bind(after.rebuildId)} and ${SERVER_RUN} = ${statement.bind(after.serverRun)}`
    : 'log_head';
  const parts = [
    `locked as (select id from ${source} ${steps.length > 0 ? 'for update' : ''})`,
    ...steps.map((step, index) => `step${index} as (${step})`),
  ];
  const news = head && statement.bind(` ${head.position} ${head.hash} ${escapeText(head.process)}`);
  const notify = news ? `pg_notify('${APPEND_CHANNEL}', id || ${news}::text)` : '1';
  const rows = await statement.run(db, `with ${parts} select ${notify} from locked`);
  return rows.length > 0;
}

/** A body is JSON text, so the characters that PostgreSQL refuses are already escaped. It is stored byte for byte. */
function insertRecords(statement: Statement, records: readonly PackedRecord[]): string {
  const json = stringifyStored(records, () =>
    records.map(({ body, ...envelope }) => ({ ...escapeText(envelope), body })),
  );
  return `
    insert into records select position, at, version, type, subject, build, process, data, body, base, "bodyLength", decode(hash, 'hex')
    from json_to_recordset(${statement.bind(json)}) as new (
      position bigint, at timestamptz, version integer, type text, subject text, build text, process text,
      data json, body text, base bigint, "bodyLength" integer, hash text)
    where ${IF_LOCKED}`;
}

function insertFullBodies(statement: Statement, bodies: readonly FullBody[]): string {
  return `
    insert into full_bodies select * from unnest(
      ${statement.bind(bodies.map(({ position }) => position))}::bigint[],
      ${statement.bind(bodies.map(({ subject }) => escapeText(subject)))}::text[],
      string_to_array(${statement.bind(bodies.map(({ body }) => body).join(BETWEEN_BODIES))} collate "C", ${statement.bind(BETWEEN_BODIES)}))
    where ${IF_LOCKED}`;
}
