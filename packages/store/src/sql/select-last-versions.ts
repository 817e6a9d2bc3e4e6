import type { VersionBound } from '@sexton/engine';
import type { Database } from '../postgres/database.ts';
import { Statement } from '../postgres/statement.ts';
import { escapeText, unescapeText } from '../postgres/text-codec.ts';

// Raw SQL, as the conditions must match the index `records_by_version`, and must match no other.
export async function selectLastVersions(
  db: Database,
  wanted: readonly VersionBound[],
): Promise<Map<string, number>> {
  const statement = new Statement();
  const [uids, bounds] = [escapeText(wanted.map(({ uid }) => uid)), wanted.map(({ upTo }) => upTo)];
  const rows = await statement.run<{ uid: string; position: number }>(
    db,
    `select uid, position from unnest(${statement.bind(uids)}::text[], ${statement.bind(bounds)}::bigint[]) as wanted (uid, up_to),
    lateral (
      select position from records
      where type = 'observed' and right(subject, 7) collate "C" = right(uid, 7) and position <= up_to and subject || '' = uid
      order by position desc limit 1
    ) as last`,
  );
  return new Map(rows.map(({ uid, position }) => [unescapeText(uid), position]));
}
