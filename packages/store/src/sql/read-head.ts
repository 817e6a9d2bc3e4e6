import { type Head, Problem } from '@sexton/model';
import { PROJECTION_VERSION } from '@sexton/state';
import { z } from 'zod';
import type { Database } from '../postgres/database.ts';
import type { Moment } from '../postgres/row-cache.ts';

const head = z.object({ position: z.int(), hash: z.string() });
const moment = head.extend({ generation: z.string(), version: z.int() });

export async function readHead(db: Database): Promise<Head> {
  return head.parse(await db.selectFrom('log_head').select(['position', 'hash']).executeTakeFirst());
}

/** Takes the log's lock until the transaction ends. */
export async function lockHead(db: Database): Promise<Head> {
  return head.parse(
    await db.selectFrom('log_head').select(['position', 'hash']).forUpdate().executeTakeFirst(),
  );
}

/** Undefined if the projections have yet to be folded. */
export async function readProjectionVersion(db: Database): Promise<number | undefined> {
  const row = await db.selectFrom('checkpoint').select('version').executeTakeFirst();
  return z.int().optional().parse(row?.version);
}

/** The head, and which build of the projections stands at it. */
export const SELECT_MOMENT =
  'select position, hash, rebuild_id as generation, version from log_head join checkpoint using (position)';

/** Takes the lock, and gives the moment together with the row of another query on the head. */
export function lockMoment(query: string): string {
  // The lock is a statement of its own, so that the next one sees what its last holder committed.
  return `select from log_head for update;
    select * from (${SELECT_MOMENT}) as moment join (${query}) as other using (position, hash)`;
}

export function toMoment([row]: readonly unknown[]): Moment {
  if (!row)
    throw new Problem('refused', 'The projections are not at the head of the log. Run "sexton rebuild".');
  const { version, ...found } = moment.parse(row);
  if (version === PROJECTION_VERSION) return found;
  throw new Problem(
    'refused',
    version > PROJECTION_VERSION
      ? 'A newer Sexton has upgraded the store. Upgrade this one.'
      : 'The store cannot be upgraded, as its log is damaged. Run "sexton replay".',
  );
}
