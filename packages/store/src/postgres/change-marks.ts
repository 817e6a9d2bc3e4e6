import type { Overlay, TableName } from '@sexton/state';

/**
 * What lets a process find out which of its cached rows the commits of others have changed. Most changes are to the
 * partition of some record's subject, and the log shows those. So for each table, the checkpoint only has to
 * keep the position of its last change, and that of its last change to any other partition.
 */
export type ChangeMarks = { [Mark in TableName | `${TableName}/*`]?: number | undefined };

/** What other processes have changed since some checkpoint. */
export interface ForeignChanges {
  readonly marks: ChangeMarks;
  readonly subjects: readonly string[];
}

export function changeMarksOf(
  { changes }: Overlay,
  records: readonly { readonly position: number; readonly subject: string | null }[],
): ChangeMarks {
  const position = records.at(-1)?.position;
  const subjects = new Set(records.map(({ subject }) => subject));
  const marks: ChangeMarks = {};
  for (const [table, partitions] of changes) {
    marks[table] = position;
    if ([...partitions.keys()].some((partition) => !subjects.has(partition))) marks[`${table}/*`] = position;
  }
  return marks;
}
