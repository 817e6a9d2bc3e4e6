import { type Kysely, sql } from 'kysely';

/**
 * A store of the first release has noted no origin, but shows whether it has just been restored or imported:
 * one transaction then wrote records that were committed at different times.
 *
 * @public Kysely calls it.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table log_head add origin text, add timeline text, add rolled_back_at timestamptz(3);
    update log_head set origin = 'unknown'
    from (select xmin as writer, at from records order by position limit 1) as oldest,
      (select xmin as writer, at from records order by position desc limit 1) as newest
    where oldest.writer = newest.writer and oldest.at <> newest.at;
  `.execute(db);
}
