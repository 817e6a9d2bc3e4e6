import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';

/** True on a standby, and where an operator or a provider has switched writes off. */
export async function checkReadOnly(db: Database): Promise<boolean> {
  const { setting } = await db
    .selectNoFrom(sql<string>`current_setting('transaction_read_only')`.as('setting'))
    .executeTakeFirstOrThrow();
  return setting === 'on';
}
