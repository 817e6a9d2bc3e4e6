import type { Head } from '@sexton/model';
import type { ChangeMarks, ForeignChanges } from '../postgres/change-marks.ts';
import type { Database } from '../postgres/database.ts';
import { Statement } from '../postgres/statement.ts';
import { unescapeText } from '../postgres/text-codec.ts';

/**
 * Call it in a transaction whose head is `to`. Null unless the log still has all the records from
 * the one that `from` names, which a pruning or a failover can have taken away.
 *
 * Raw SQL, as this is a hot path: it runs whenever another process has appended.
 */
export async function selectForeignChanges(
  db: Database,
  from: Head,
  to: Head,
): Promise<ForeignChanges | null> {
  const statement = new Statement();
  const [first, last] = [statement.bind(from.position), statement.bind(to.position)];
  const [row] = await statement.run<{ marks: ChangeMarks; subjects: (string | null)[] | null }>(
    db,
    `select marks, (select json_agg(subject) from records where position > ${first} and position <= ${last}) as subjects
    from checkpoint where exists (select from records where position = ${first} and hash = decode(${statement.bind(from.hash)}, 'hex'))`,
  );
  if (row?.subjects?.length !== to.position - from.position) return null;
  return {
    marks: row.marks,
    subjects: [...new Set(row.subjects)].flatMap((each) => unescapeText(each) ?? []),
  };
}
