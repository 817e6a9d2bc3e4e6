import {
  addressOf,
  CRD,
  crdNameOf,
  DEFAULT_PROTECTION,
  EXTERNAL_RESOURCE,
  groupBy,
  instantOf,
  type Json,
  type KindInfo,
  memoizedFor,
  type ObjectName,
  type Protection,
  parseJson,
} from '@sexton/model';
import type { IndexedRow, IndexName } from './indexes.ts';
import { type Row, TABLES, type TableName } from './tables.ts';

/** The partition of a table that is read whole. */
export const WHOLE = '';

/**
 * The projections at one position. Reading is synchronous, so that fold and decide are plain
 * functions; a database store loads what they ask for and runs them again. So a
 * function that loops should not throw at a row that is missing. Rows come in no order.
 */
export interface View {
  rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[];
  lookUp<Name extends IndexName>(index: Name, key: string): readonly IndexedRow<Name>[];
}

export interface Tables extends View {
  set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void;
}

export function rowOf<Name extends TableName>(
  view: View,
  table: Name,
  partition: string,
): Row<Name> | undefined {
  return view.rows(table, partition)[0];
}

/** Puts a row in place of those that `replaces` picks. With no row, it only removes them. */
export function replaceRow<Name extends TableName>(
  tables: Tables,
  table: Name,
  partition: string,
  replaces: (row: Row<Name>) => boolean,
  row?: Row<Name>,
): void {
  const before = tables.rows(table, partition);
  const others = before.filter((each) => !replaces(each));
  if (row) tables.set(table, partition, [...others, row]);
  else if (others.length < before.length) tables.set(table, partition, others);
}

/** Puts a row in place of the one that has its primary key. The partition's other rows stay. */
export function putRow<Name extends TableName>(tables: Tables, table: Name, row: Row<Name>): void {
  const { partition } = TABLES[table];
  const place = partition === null ? WHOLE : String(Reflect.get(row, partition));
  replaceRow(tables, table, place, (other) => haveSameKey(table, other, row), row);
}

/** Whether two rows of a table have the same primary key. */
export function haveSameKey(table: TableName, a: object, b: object): boolean {
  return TABLES[table].key.every((field) => Reflect.get(a, field) === Reflect.get(b, field));
}

/** Changes the only row of a partition, if there is one. */
export function updateRow<Name extends TableName>(
  tables: Tables,
  table: Name,
  partition: string,
  change: Partial<Row<Name>>,
): void {
  const row = rowOf(tables, table, partition);
  if (row) tables.set(table, partition, [{ ...row, ...change }]);
}

/** What one rule last said about an object. */
export function verdictOn(view: View, uid: string, rule: string): Row<'verdicts'> | undefined {
  return view.rows('verdicts', uid).find((row) => row.rule === rule);
}

/** The latest object to have had a name, alive or not. */
export function objectNamed(view: View, name: ObjectName): Row<'objects'> | undefined {
  const holder = rowOf(view, 'names', addressOf(name));
  return holder && rowOf(view, 'objects', holder.uid);
}

/** The uid that an `implicitOwner` means: that of the latest object at an address, or the key itself. */
export function uidAt(view: View, key: string): string {
  return rowOf(view, 'names', key)?.uid ?? key;
}

export function ruleNamed(view: View, name: string): Row<'rules'> | undefined {
  return view.rows('rules', WHOLE).find((rule) => rule.name === name);
}

const byKind = memoizedFor((rows: readonly { readonly kind: string }[]) => groupBy(rows, ({ kind }) => kind));

/** Finds one kind's rows among those of every kind, at a cost that does not grow with their number. */
export function rowsOfKind<R extends { readonly kind: string }>(
  rows: readonly R[],
  kind: string,
): readonly R[] {
  return (byKind(rows).get(kind) ?? []) as R[];
}

export function kindNamed(view: View, kind: string): Row<'kinds'> | undefined {
  return rowsOfKind(view.rows('kinds', WHOLE), kind)[0];
}

/** An object or its tombstone, unless that is only known from an earlier epoch. Restoring etcd changes nothing outside the cluster. */
export function inThisEpoch(view: View, object: Row<'objects'> | undefined): Row<'objects'> | undefined {
  return object?.epoch === epochOf(view) || object?.kind === EXTERNAL_RESOURCE ? object : undefined;
}

/** A kind's coverage. Coverage from an earlier epoch does not count: the kind must be listed again. */
export function coveragesOf(view: View, kind: string): Row<'coverage'>[] {
  const epoch = epochOf(view);
  return rowsOfKind(view.rows('coverage', WHOLE), kind).map((row) => asOfEpoch(row, epoch));
}

/** The log is the inventory of external resources, so it has missed nothing of them. */
const EXTERNAL_COVERAGE: Row<'coverage'> = {
  kind: EXTERNAL_RESOURCE,
  namespace: '',
  state: 'live',
  failure: null,
  message: null,
  missingVerbs: [],
  resumed: false,
  epoch: 0,
  position: 0,
  since: instantOf(0),
  livePosition: 0,
  viewPosition: 0,
  unbrokenSince: instantOf(0),
  lost: null,
};

/** The coverage under which a name falls; undefined if Sexton does not watch it. */
export function coverageOf(
  view: View,
  { kind, namespace }: Omit<ObjectName, 'name'>,
): Row<'coverage'> | undefined {
  if (kind === EXTERNAL_RESOURCE) return EXTERNAL_COVERAGE;
  const row = rowsOfKind(view.rows('coverage', WHOLE), kind).find(
    (each) => each.state !== 'unwatched' && (each.namespace === '' || each.namespace === namespace),
  );
  return row && asOfEpoch(row, epochOf(view));
}

function asOfEpoch(row: Row<'coverage'>, epoch: number): Row<'coverage'> {
  return row.epoch === epoch
    ? row
    : { ...row, state: row.state === 'live' ? 'syncing' : row.state, livePosition: null };
}

export function epochOf(view: View): number {
  return rowOf(view, 'cluster', WHOLE)?.epoch ?? 1;
}

/** The CRD that defines a kind, or last did. */
export function definitionOf(
  view: View,
  info: Pick<KindInfo, 'kind' | 'plural'>,
): Row<'objects'> | undefined {
  return objectNamed(view, { kind: CRD, namespace: '', name: crdNameOf(info) });
}

export function protectionOf(view: View): Protection {
  return rowOf(view, 'cluster', WHOLE)?.protection ?? DEFAULT_PROTECTION;
}

const parsedBody = memoizedFor(({ body }: Row<'bodies'>) => parseJson(body));

/** A living object as the log last saw it. Callers share the result, and must not change it. */
export function bodyOf(view: View, uid: string): Json | undefined {
  const row = rowOf(view, 'bodies', uid);
  return row && parsedBody(row);
}
