import type { Head } from '@sexton/core';
import { Problem } from '@sexton/core';
import { z } from 'zod';
import type { Database } from '../postgres/database.ts';
import type { Moment } from '../postgres/row-cache.ts';

const head = z.object({ position: z.int(), hash: z.string() });
const checkpoint = z.object({ position: z.int(), generation: z.string() });

const moment = head.extend({ generation: z.string() });

export async function readHead(db: Database): Promise<Head> {
  return head.parse(await db.selectFrom('log_head').select(['position', 'hash']).executeTakeFirst());
}

/** Takes the log's lock until the transaction ends. */
export async function lockHead(db: Database): Promise<Head> {
  return head.parse(
    await db.selectFrom('log_head').select(['position', 'hash']).forUpdate().executeTakeFirst(),
  );
}

export async function readCheckpoint(db: Database): Promise<z.infer<typeof checkpoint> | undefined> {
  return checkpoint.optional().parse(await db.selectFrom('checkpoint').selectAll().executeTakeFirst());
}

/** The head, and which build of the projections stands at it. */
export const SELECT_MOMENT =
  'select position, hash, generation from log_head join checkpoint using (position)';

/** The lock is a statement of its own, so that the next one sees what its last holder committed. */
export const LOCK_MOMENT = `select from log_head for update; ${SELECT_MOMENT}`;

export function toMoment([row]: readonly unknown[]): Moment {
  if (row) return moment.parse(row);
  throw new Problem('refused', 'The projections are not at the head of the log. Run "sexton rebuild".');
}
