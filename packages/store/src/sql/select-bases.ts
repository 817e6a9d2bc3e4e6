import type { Database } from '../postgres/database.ts';
import type { FullBody } from '../postgres/pack-records.ts';
import { Statement } from '../postgres/statement.ts';
import { escapeText } from '../postgres/text-codec.ts';

/** The full bodies on which these objects' latest versions are based. Pruning keeps them, so an append can rely on them. */
export function selectBases(db: Database, uids: readonly string[]): Promise<FullBody[]> {
  const base =
    'select base from records where position = (select position from objects where uid = wanted.uid)';
  return selectFullBodies(db, uids, base);
}

/** The same during an import, when there are no projections yet. */
export function selectLoadedBases(db: Database, uids: readonly string[]): Promise<FullBody[]> {
  return selectFullBodies(db, uids, 'select max(base) from records where subject = wanted.uid');
}

// Raw SQL, as this is a hot path: it runs in every append of a long body.
function selectFullBodies(db: Database, uids: readonly string[], base: string): Promise<FullBody[]> {
  const statement = new Statement();
  return statement.run(
    db,
    `select whole.* from unnest(${statement.bind(escapeText(uids))}::text[]) as wanted (uid),
      lateral (select * from full_bodies where position = (${base}) offset 0) as whole`,
  );
}
