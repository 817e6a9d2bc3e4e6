import { memoized, Problem } from '@sexton/model';
import { type Row, TABLES, type TableName } from '@sexton/state';
import { unescapeText } from './text-codec.ts';

export type SqlRow = Record<string, unknown>;

export const columnOf = memoized((field) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
/** Fields are named by the code, and never by a user. */
export const quotedColumnOf = memoized((field) => `"${columnOf(field)}"`);
const fieldOf = memoized((column) =>
  column.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
);

export function fromSqlRow(row: SqlRow): SqlRow {
  const fields: SqlRow = {};
  for (const column of Object.keys(row))
    fields[fieldOf(column)] = column === 'body' ? row[column] : unescapeText(row[column]);
  return fields;
}

export function decodeRow<Name extends TableName>(table: Name, row: SqlRow): Row<Name> {
  const parsed = TABLES[table].schema.safeParse(fromSqlRow(row));
  if (parsed.success) return parsed.data as unknown as Row<Name>;
  throw new Problem('refused', `A row of the table ${table} is damaged. Run "sexton rebuild".`);
}
