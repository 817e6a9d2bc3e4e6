import { type Head, Problem } from '@sexton/model';
import { PROJECTION_VERSION } from '@sexton/state';
import { z } from 'zod';
import type { Database } from '../postgres/database.ts';
import type { Checkpoint } from '../postgres/row-cache.ts';

export function readHead(db: Database): Promise<Head> {
  return db.selectFrom('log_head').select(['position', 'hash']).executeTakeFirstOrThrow();
}

/** Takes the log's lock until the transaction ends. */
export function lockHead(db: Database): Promise<Head> {
  return db.selectFrom('log_head').select(['position', 'hash']).forUpdate().executeTakeFirstOrThrow();
}

/** Undefined if the projections have not been built yet. */
export async function readProjectionVersion(db: Database): Promise<number | undefined> {
  return (await db.selectFrom('checkpoint').select('version').executeTakeFirst())?.version;
}

const checkpointRow = z.object({
  position: z.int(),
  hash: z.string(),
  rebuildId: z.string(),
  version: z.int(),
});

// Raw SQL, as this is a hot path: it shares a round trip with the BEGIN of every read and locked append.
export const SELECT_CHECKPOINT =
  'select position, hash, rebuild_id as "rebuildId", version from log_head join checkpoint using (position)';

/** SQL that takes the log's lock, then selects the checkpoint joined to the row of another query on `log_head`. */
export function lockCheckpoint(query: string): string {
  // The lock is a statement of its own, so that the next one sees what its last holder committed.
  return `select from log_head for update;
    select * from (${SELECT_CHECKPOINT}) as current join (${query}) as other using (position, hash)`;
}

export function toCheckpoint([row]: readonly unknown[]): Checkpoint {
  if (!row)
    throw new Problem('refused', 'The projections are not at the head of the log. Run "sexton rebuild".');
  const { version, ...found } = checkpointRow.parse(row);
  if (version === PROJECTION_VERSION) return found;
  throw new Problem(
    'refused',
    version > PROJECTION_VERSION
      ? 'A newer Sexton has upgraded the store. Upgrade this one.'
      : 'The store cannot be upgraded, as its log is damaged. Run "sexton replay".',
  );
}
