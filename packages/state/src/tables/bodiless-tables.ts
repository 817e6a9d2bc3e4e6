import { MemoryTables } from './memory-tables.ts';
import type { Row, TableName } from './tables.ts';

/** The projections in memory, less the bodies, which are most of their bulk. Any that is asked for comes from its record. */
export class BodilessTables extends MemoryTables {
  readonly #bodyAt: (position: number) => string | null;

  constructor(bodyAt: (position: number) => string | null = () => null) {
    super();
    this.#bodyAt = bodyAt;
  }

  override rows<Name extends TableName>(table: Name, partition: string): readonly Row<Name>[] {
    if (table !== 'bodies') return super.rows(table, partition);
    const [object] = super.rows('objects', partition);
    const body = object && !object.goneAt ? this.#bodyAt(object.position) : null;
    return (body === null ? [] : [{ uid: partition, body }]) as unknown as Row<Name>[];
  }

  override set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    if (table !== 'bodies') super.set(table, partition, rows);
  }
}
