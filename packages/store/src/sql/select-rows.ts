import type { Slicing } from '@sexton/engine';
import type { Column, Filter, Query, Row, TableName, Tally, Where } from '@sexton/state';
import type { Database } from '../postgres/database.ts';
import { decodeRow, fromSqlRow, quotedColumnOf } from '../postgres/row-codec.ts';
import { Statement } from '../postgres/statement.ts';
import { escapeText } from '../postgres/text-codec.ts';

const COMPARISONS = { above: '>', below: '<', atLeast: '>=', atMost: '<=' };

export async function selectRows<Name extends TableName>(
  db: Database,
  table: Name,
  { where, orderBy, descending, limit }: Query<Name> = {},
): Promise<Row<Name>[]> {
  const statement = new Statement();
  const order = orderBy ? `order by ${quotedColumnOf(orderBy)} ${descending ? 'desc' : ''}` : '';
  const rows = await statement.run(
    db,
    `select * from "${table}" where ${conditionOf(statement, where)} ${order} limit ${statement.bind(limit ?? null)}`,
  );
  return rows.map((row) => decodeRow(table, row));
}

export async function tallyRows<Name extends TableName, Key extends Column<Name>>(
  db: Database,
  table: Name,
  by: readonly Key[],
  where?: Where<Name>,
): Promise<Tally<Name, Key>[]> {
  const [statement, columns] = [new Statement(), by.map(quotedColumnOf)];
  const rows = await statement.run(
    db,
    `select ${columns}, count(*) from "${table}" where ${conditionOf(statement, where)} group by ${columns}`,
  );
  return rows.map((row) => fromSqlRow(row) as Tally<Name, Key>);
}

export async function tallyDeletionsOverTime<Key extends Column<'deletions'>>(
  db: Database,
  { from, stepMs }: Slicing,
  by: readonly Key[],
  where: Where<'deletions'>,
): Promise<(Tally<'deletions', Key> & { slice: number })[]> {
  const [statement, columns] = [new Statement(), by.map(quotedColumnOf)];
  const sinceMs = `round(date_part('epoch', at - ${statement.bind(from)}::timestamptz) * 1000)`;
  const rows = await statement.run(
    db,
    `select floor(${sinceMs} / ${statement.bind(stepMs)})::integer as slice, ${columns}, count(*)
    from deletions where ${conditionOf(statement, where)} group by slice, ${columns}`,
  );
  return rows.map((row) => fromSqlRow(row) as Tally<'deletions', Key> & { slice: number });
}

export async function isEmpty(db: Database, table: TableName): Promise<boolean> {
  return (await new Statement().run(db, `select from "${table}" limit 1`)).length === 0;
}

function conditionOf(statement: Statement, where: object = {}): string {
  const filters = Object.entries(where) as [string, Filter | undefined][];
  const tests = filters.flatMap(([field, filter]) =>
    filter === undefined ? [] : testOf(statement, quotedColumnOf(field), escapeText(filter)),
  );
  return tests.join(' and ') || 'true';
}

function testOf(statement: Statement, column: string, filter: Filter): string {
  if (filter === null) return `${column} is null`;
  if (typeof filter !== 'object') return `${column} = ${statement.bind(filter)}`;
  if ('in' in filter) return `${column} = any(${statement.bind(filter.in)})`;
  if ('notIn' in filter) return `${column} is not null and ${column} <> all(${statement.bind(filter.notIn)})`;
  if ('contains' in filter) return `strpos(lower(${column}), lower(${statement.bind(filter.contains)})) > 0`;
  return Object.entries(filter)
    .map(
      ([bound, value]) =>
        `${column} ${COMPARISONS[bound as keyof typeof COMPARISONS]} ${statement.bind(value)}`,
    )
    .join(' and ');
}
