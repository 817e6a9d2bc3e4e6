import { type Instant, instant } from '@sexton/model';
import { z } from 'zod';
import type { Database } from '../postgres/database.ts';
import { SERVER_RUN, type StoreIdentity } from '../rollback/store-identity.ts';

/** What the store has recorded about its log. */
export const logStateRow = z.object({
  position: z.int(),
  hash: z.string(),
  /** The time of its last record. */
  lastAt: instant.nullable(),
  /** As recorded by the last append. Null before the first. */
  origin: z.string().nullable(),
  timeline: z.string().nullable(),
  rolledBackAt: instant.nullable(),
  /** The hash at the position of each seen head, unless that record was pruned. */
  hashes: z.record(z.string(), z.string()),
  serverRun: z.string(),
});
export type LogState = z.infer<typeof logStateRow>;

// Raw SQL, as this is a hot path: having no parameters, it shares a round trip with the lock of an append.
export function logStateQuery(positions: readonly number[]): string {
  return `
    select position, hash, origin, timeline, rolled_back_at as "rolledBackAt", ${SERVER_RUN} as "serverRun",
      (select at from records where records.position = log_head.position) as "lastAt",
      (select coalesce(json_object_agg(position, encode(hash, 'hex')), '{}') from records
        where position = any ('{${positions}}'::bigint[])) as hashes
    from log_head`;
}

export async function recordIdentity(
  db: Database,
  { origin, timeline }: StoreIdentity,
  rolledBackAt: Instant | null,
): Promise<void> {
  await db.updateTable('log_head').set({ origin, timeline, rolled_back_at: rolledBackAt }).execute();
}
