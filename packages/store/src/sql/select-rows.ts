import type { Slicing } from '@sexton/engine';
import type { Column, Filter, Query, Row, Scan, TableName, Tally, Where } from '@sexton/state';
import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely';
import type { Database } from '../postgres/database.ts';
import { columnOf, decodeRow, fromSqlRow, type SqlRow } from '../postgres/row-codec.ts';
import { escapeText, unescapeText } from '../postgres/text-codec.ts';

const COMPARISONS = { above: '>', below: '<', atLeast: '>=', atMost: '<=' } as const;

/** The table is chosen at run time. It is `Query<Name>` that checks the names of its columns. */
const eb = expressionBuilder<{ projection: SqlRow }, 'projection'>();

export async function selectRows<Name extends TableName>(
  db: Database,
  table: Name,
  { where, orderBy, descending, limit }: Query<Name> = {},
): Promise<Row<Name>[]> {
  let query = matching(db, table, where).selectAll();
  if (orderBy) query = query.orderBy(columnOf(orderBy), descending ? 'desc' : 'asc');
  if (limit !== undefined) query = query.limit(limit);
  return (await query.execute()).map((row) => decodeRow(table, row));
}

export async function scanUids(
  db: Database,
  { table, where }: Scan,
  after: string,
  limit: number,
): Promise<string[]> {
  const found = matching(db, table, { ...where, uid: { above: after } });
  const rows = await found.select('uid').distinct().orderBy('uid').limit(limit).execute();
  return rows.map(({ uid }) => unescapeText(String(uid)));
}

export async function tallyRows<Name extends TableName, Key extends Column<Name>>(
  db: Database,
  table: Name,
  by: readonly Key[],
  where?: Where<Name>,
): Promise<Tally<Name, Key>[]> {
  const rows = await counting(db, table, by, where).execute();
  return rows.map((row) => fromSqlRow(row) as Tally<Name, Key>);
}

export async function tallyDeletionsOverTime<Key extends Column<'deletions'>>(
  db: Database,
  { from, stepMs }: Slicing,
  by: readonly Key[],
  where: Where<'deletions'>,
): Promise<(Tally<'deletions', Key> & { slice: number })[]> {
  const sinceMs = sql`round(date_part('epoch', at - ${from}::timestamptz) * 1000)`;
  const rows = await counting(db, 'deletions', by, where)
    .select(sql`floor(${sinceMs} / ${stepMs})::integer`.as('slice'))
    .groupBy('slice')
    .execute();
  return rows.map((row) => fromSqlRow(row) as Tally<'deletions', Key> & { slice: number });
}

export async function isEmpty(db: Database, table: TableName): Promise<boolean> {
  return (await matching(db, table).select(eb.lit(1).as('found')).limit(1).execute()).length === 0;
}

function counting(db: Database, table: TableName, by: readonly string[], where?: object) {
  const columns = by.map(columnOf);
  return matching(db, table, where).select(columns).select(eb.fn.countAll().as('count')).groupBy(columns);
}

function matching(db: Database, table: TableName, where: object = {}) {
  const conditions = (Object.entries(where) as [string, Filter | undefined][]).flatMap(([field, filter]) =>
    filter === undefined ? [] : conditionsOf(columnOf(field), escapeText(filter)),
  );
  return db.selectFrom(sql<SqlRow>`${sql.table(table)}`.as('projection')).where(eb.and(conditions));
}

/** A list is one array parameter, so that its length has no limit. */
function conditionsOf(column: string, filter: Filter): Expression<SqlBool>[] {
  if (filter === null) return [eb(column, 'is', null)];
  if (typeof filter !== 'object') return [eb(column, '=', filter)];
  if ('in' in filter) return [eb(column, '=', sql`any(${filter.in})`)];
  if ('notIn' in filter) return [eb(column, 'is not', null), eb(column, '<>', sql`all(${filter.notIn})`)];
  if ('contains' in filter)
    return [eb(sql`strpos(lower(${eb.ref(column)}), lower(${filter.contains}))`, '>', 0)];
  return Object.entries(filter).map(([bound, value]) =>
    eb(column, COMPARISONS[bound as keyof typeof COMPARISONS], value),
  );
}
