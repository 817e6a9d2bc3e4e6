import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import type { FullBody } from '../postgres/pack-records.ts';
import { escapeText } from '../postgres/text-codec.ts';

/** The bases of these objects' latest versions. A pruning keeps those versions, so none can go from under an append. */
export async function selectBases(db: Database, uids: readonly string[]): Promise<FullBody[]> {
  const { rows } = await sql<FullBody>`
    select whole.* from unnest(${escapeText(uids)}::text[]) as wanted (uid), lateral (
      select * from full_bodies where position = (
        select base from records where position = (select position from objects where uid = wanted.uid))
      offset 0
    ) as whole`.execute(db);
  return rows;
}

/** The same, while a log is being loaded and there are no projections. */
export async function selectLoadedBases(db: Database, uids: readonly string[]): Promise<FullBody[]> {
  const { rows } = await sql<FullBody>`
    select whole.* from unnest(${escapeText(uids)}::text[]) as wanted (uid), lateral (
      select * from full_bodies where position = (
        select max(base) from records where subject = wanted.uid)
      offset 0
    ) as whole`.execute(db);
  return rows;
}
