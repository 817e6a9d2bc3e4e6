import { Problem } from '@sexton/model';
import { type Row, TABLES, type TableName } from '@sexton/state';
import { unescapeText } from './text-codec.ts';

export type SqlRow = Record<string, unknown>;

function memoised(convert: (name: string) => string): (name: string) => string {
  const known = new Map<string, string>();
  return (name) => {
    const converted = known.get(name) ?? convert(name);
    known.set(name, converted);
    return converted;
  };
}

export const columnOf = memoised((field) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
/** Fields are named by the code, and never by a user. */
export const quotedColumnOf = memoised((field) => `"${columnOf(field)}"`);
const fieldOf = memoised((column) =>
  column.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
);

export function toSqlRow(fields: Readonly<Record<string, unknown>>): SqlRow {
  const row: SqlRow = {};
  for (const field in fields) row[columnOf(field)] = fields[field];
  return row;
}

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
