import { type Kysely, sql } from 'kysely';

/**
 * A process of the first release that is still running does not check versions, and would go on writing old
 * projections. It reads `generation` before every append, so renaming that column stops it.
 *
 * @public Kysely calls it.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  // The schema builder has no ALTER TABLE IF EXISTS.
  await sql`
    alter table if exists checkpoint rename generation to rebuild_id;
    alter table if exists checkpoint add version integer not null default 1;
  `.execute(db);
}
