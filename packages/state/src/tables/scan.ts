import type { Where } from './query.ts';

type ScannedTable = 'objects' | 'verdicts' | 'writes' | 'triggers' | 'generated';

/** A set of objects that may be too large to hold, and is read in order of uid. */
export type Scan = {
  [Table in ScannedTable]: { readonly table: Table; readonly where: Where<Table> };
}[ScannedTable];

export function livingOf(kind: string): Scan {
  return { table: 'objects', where: { kind, goneAt: null } };
}
