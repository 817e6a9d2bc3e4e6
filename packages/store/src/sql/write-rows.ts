import { memoized } from '@sexton/model';
import { TABLES, type TableName } from '@sexton/state';
import { quotedColumnOf } from '../postgres/row-codec.ts';
import type { Statement } from '../postgres/statement.ts';
import { escapeText, stringifyStored } from '../postgres/text-codec.ts';
import { columnsOf } from './projection-columns.ts';

interface TableWrites {
  readonly table: TableName | 'cursors';
  readonly written: readonly object[];
  readonly removed?: readonly object[];
}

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

/** The statements, if any, that upsert and delete some rows of a table, where a condition holds. */
export function writeRows(
  statement: Statement,
  { table, written, removed = [] }: TableWrites,
  condition: string,
): string[] {
  const { key, keyColumns, keyFields, columns, fields, updates } = sqlOf(table);
  const steps: string[] = [];
  if (written.length > 0)
    steps.push(
      `insert into "${table}" (${columns}) select * from ${recordSet(statement, written, fields)} where ${condition}
      on conflict (${keyColumns}) do ${updates ? `update set ${updates}` : 'nothing'}`,
    );
  const keys = removed.map((row) => Object.fromEntries(key.map((field) => [field, Reflect.get(row, field)])));
  if (keys.length > 0)
    steps.push(
      `delete from "${table}" where (${keyColumns}) in (select * from ${recordSet(statement, keys, keyFields)}) and ${condition}`,
    );
  return steps;
}

function recordSet(statement: Statement, rows: readonly object[], fields: string): string {
  return `json_to_recordset(${statement.bind(stringifyStored(rows, () => escapeText(rows)))}) as given (${fields})`;
}
