import type { Head } from '@sexton/core';
import { z } from 'zod';
import type { Database } from '../postgres/database.ts';

const head = z.object({ position: z.int(), hash: z.string() });
const checkpoint = z.object({ position: z.int(), generation: z.string() });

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
