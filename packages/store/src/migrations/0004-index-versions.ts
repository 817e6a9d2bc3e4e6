import { type Kysely, sql } from 'kysely';

/**
 * Finds an object's version at a position, however many it has had. The end of a uid is as good as all of it, at half the size.
 *
 * @public Kysely calls it.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`create index records_by_version on records (right(subject, 7) collate "C", position) where type = 'observed'`.execute(
    db,
  );
}
