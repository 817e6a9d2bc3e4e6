import { EVERY_KIND } from '@sexton/model';
import type { Row, TableName } from './tables.ts';

type Scalar = string | number | boolean;

/** As in SQL, only `null` matches a null. */
export type Filter =
  | Scalar
  | null
  | { readonly in: readonly Scalar[] }
  | { readonly notIn: readonly Scalar[] }
  /** In any letter case. */
  | { readonly contains: string }
  | { readonly above: Scalar }
  | { readonly below: Scalar }
  | { readonly atLeast: Scalar }
  | { readonly atMost: Scalar }
  | { readonly atLeast: Scalar; readonly atMost: Scalar };

export type Column<Name extends TableName> = keyof Row<Name> & string;

export type Where<Name extends TableName> = { readonly [Key in Column<Name>]?: Filter };

export interface Query<Name extends TableName> {
  readonly where?: Where<Name>;
  readonly orderBy?: Column<Name>;
  readonly descending?: boolean;
  readonly limit?: number;
}

export type Tally<Name extends TableName, Key extends Column<Name>> = Pick<Row<Name>, Key> & {
  readonly count: number;
};

type ScannedTable =
  'objects' | 'verdicts' | 'writes' | 'triggers' | 'generated' | 'reconciliations' | 'dependencies';

/** A set of objects that may be too large to hold, and is read in order of uid. */
export type Scan = {
  [Table in ScannedTable]: { readonly table: Table; readonly where: Where<Table> };
}[ScannedTable];

export function livingOf(kind: string): Scan {
  return { table: 'objects', where: kind === EVERY_KIND ? { goneAt: null } : { kind, goneAt: null } };
}
