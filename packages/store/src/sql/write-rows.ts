import { memoized } from '@sexton/model';
import { TABLES, type TableName } from '@sexton/state';
import { quotedColumnOf } from '../postgres/row-codec.ts';
import type { Statement } from '../postgres/statement.ts';
import { escapeText, stringifyStored } from '../postgres/text-codec.ts';
import { columnsOf } from './projection-columns.ts';

type WrittenTable = TableName | 'cursors';

/** The parts of a statement that depend on the table alone. Rows are sent as they are, under their fields' names. */
interface TableSql {
  readonly key: readonly string[];
  readonly keyColumns: string;
  readonly keyFields: string;
  readonly columns: string;
  readonly fields: string;
  readonly updates: string;
}

const CURSOR_FIELDS = {
  kind: 'text',
  namespace: 'text',
  epoch: 'integer',
  resourceVersion: 'text',
  at: 'timestamptz',
};

const sqlOf = memoized((table): TableSql => {
  const key = table === 'cursors' ? ['kind', 'namespace'] : TABLES[table as TableName].key;
  const types: Record<string, string> =
    table === 'cursors'
      ? CURSOR_FIELDS
      : Object.fromEntries(columnsOf(table as TableName).map(({ field, type }) => [field, type]));
  const fields = Object.keys(types);
  const typed = (field: string): string => `"${field}" ${types[field]}`;
  const others = fields.filter((field) => !key.includes(field)).map(quotedColumnOf);
  return {
    key,
    keyColumns: key.map(quotedColumnOf).join(),
    keyFields: key.map(typed).join(),
    columns: fields.map(quotedColumnOf).join(),
    fields: fields.map(typed).join(),
    updates: others.map((column) => `${column} = excluded.${column}`).join(),
  };
});

export function upsertRows(
  statement: Statement,
  table: WrittenTable,
  rows: readonly object[],
  condition: string,
): string[] {
  if (rows.length === 0) return [];
  const { keyColumns, columns, fields, updates } = sqlOf(table);
  return [
    `insert into "${table}" (${columns}) select * from ${recordSet(statement, rows, fields)} where ${condition}
    on conflict (${keyColumns}) do update set ${updates}`,
  ];
}

export function removeRows(
  statement: Statement,
  table: WrittenTable,
  rows: readonly object[],
  condition: string,
): string[] {
  if (rows.length === 0) return [];
  const { key, keyColumns, keyFields } = sqlOf(table);
  const keys = rows.map((row) => Object.fromEntries(key.map((field) => [field, Reflect.get(row, field)])));
  return [
    `delete from "${table}" where (${keyColumns}) in (select * from ${recordSet(statement, keys, keyFields)}) and ${condition}`,
  ];
}

function recordSet(statement: Statement, rows: readonly object[], fields: string): string {
  return `json_to_recordset(${statement.bind(stringifyStored(rows, () => escapeText(rows)))}) as given (${fields})`;
}
