import { type Kysely, sql } from 'kysely';

/**
 * The first release did not record which database the log was written in. One sign still shows that such a store has
 * just been restored or imported: its oldest and newest records have different times, yet one transaction wrote both.
 *
 * @public Kysely calls it.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('log_head')
    .addColumn('origin', 'text')
    .addColumn('timeline', 'text')
    .addColumn('rolled_back_at', 'timestamptz(3)')
    .execute();
  await sql`
    update log_head set origin = 'unknown'
    from (select xmin as writer, at from records order by position limit 1) as oldest,
      (select xmin as writer, at from records order by position desc limit 1) as newest
    where oldest.writer = newest.writer and oldest.at <> newest.at;
  `.execute(db);
}
