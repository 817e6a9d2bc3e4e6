import type { Column, Filter, Query, Row, TableName, Tally, Where } from '@sexton/core';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { columnOf, decodeRow, fromSqlRow } from '../postgres/row-codec.ts';
import { escapeText } from '../postgres/text-codec.ts';

export async function selectRows<Name extends TableName>(
  db: Database,
  table: Name,
  { where, orderBy, descending, limit }: Query<Name> = {},
): Promise<Row<Name>[]> {
  let select = db
    .selectFrom(table as string)
    .selectAll()
    .where(conditionOf(where));
  if (orderBy) select = select.orderBy(columnOf(orderBy), descending ? 'desc' : 'asc');
  if (limit !== undefined) select = select.limit(limit);
  return (await select.execute()).map((row) => decodeRow(table, row));
}

export async function tallyRows<Name extends TableName, Key extends Column<Name>>(
  db: Database,
  table: Name,
  by: readonly Key[],
  where?: Where<Name>,
): Promise<Tally<Name, Key>[]> {
  const columns = by.map(columnOf);
  const rows = await db
    .selectFrom(table as string)
    .select([...columns, sql`count(*)`.as('count')])
    .where(conditionOf(where))
    .groupBy(columns)
    .execute();
  return rows.map((row) => fromSqlRow(row) as Tally<Name, Key>);
}

function conditionOf(where: object = {}): RawBuilder<boolean> {
  const filters = Object.entries(where) as [string, Filter | undefined][];
  const tests = filters.flatMap(([field, filter]) =>
    filter === undefined ? [] : testOf(sql.id(columnOf(field)), escapeText(filter)),
  );
  return sql`${sql.join([sql`true`, ...tests], sql` and `)}`;
}

function testOf(column: RawBuilder<unknown>, filter: Filter): RawBuilder<unknown> {
  if (filter === null) return sql`${column} is null`;
  if (typeof filter !== 'object') return sql`${column} = ${filter}`;
  if ('in' in filter) return sql`${column} = any(${filter.in})`;
  if ('contains' in filter) return sql`strpos(${column}, ${filter.contains}) > 0`;
  if ('above' in filter) return sql`${column} > ${filter.above}`;
  if ('below' in filter) return sql`${column} < ${filter.below}`;
  if ('atLeast' in filter) return sql`${column} >= ${filter.atLeast}`;
  return sql`${column} <= ${filter.atMost}`;
}
