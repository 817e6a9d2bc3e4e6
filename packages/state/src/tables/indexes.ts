import type { Row, TableName } from './tables.ts';

interface IndexSpec<Table extends TableName> {
  readonly table: Table;
  readonly by: keyof Row<Table> & string;
  /** A row is in the index until this column is set, if there is one. */
  readonly until: (keyof Row<Table> & string) | null;
}

/** The ways to read a table other than by its partition. Each table here is partitioned by uid. */
export const INDEXES = {
  dependents: { table: 'ownership', by: 'ownerUid', until: 'endedAs' },
  implicitDependents: { table: 'objects', by: 'implicitOwner', until: 'goneAt' },
  residents: { table: 'objects', by: 'namespace', until: 'goneAt' },
  instances: { table: 'objects', by: 'kind', until: 'goneAt' },
  namesakes: { table: 'objects', by: 'name', until: 'goneAt' },
  referrers: { table: 'object_references', by: 'target', until: null },
  mentions: { table: 'object_references', by: 'mention', until: null },
  aliases: { table: 'object_references', by: 'alias', until: null },
  generatedFor: { table: 'generated', by: 'triggerUid', until: 'closedAs' },
  generatedAt: { table: 'generated', by: 'address', until: 'closedAs' },
  generatedBy: { table: 'generated', by: 'rule', until: 'closedAs' },
  openSteps: { table: 'teardown_steps', by: 'teardown', until: 'outcome' },
} as const satisfies Record<string, { [Table in TableName]: IndexSpec<Table> }[TableName]>;

export type IndexName = keyof typeof INDEXES;
export type IndexedRow<Name extends IndexName> = Row<(typeof INDEXES)[Name]['table']>;

const INDEX_NAMES = Object.keys(INDEXES) as IndexName[];

/** The key under which an index has a row; null if it does not have it. */
export function keyIn(index: IndexName, row: object): string | null {
  const fields = row as Readonly<Record<string, unknown>>;
  const { by, until } = INDEXES[index];
  return (until === null || fields[until] === null) && fields[by] !== null ? String(fields[by]) : null;
}

/** Every place in every index that some rows of a table have. */
export function placesOf(table: TableName, rows: readonly object[]): [IndexName, string][] {
  const places: [IndexName, string][] = [];
  for (const index of INDEX_NAMES) {
    for (const row of INDEXES[index].table === table ? rows : []) {
      const key = keyIn(index, row);
      if (key !== null) places.push([index, key]);
    }
  }
  return places;
}
