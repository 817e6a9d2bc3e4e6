import { CompiledQuery } from 'kysely';
import type { Database } from './database.ts';
import type { SqlRow } from './row-codec.ts';

/** Raw SQL with parameters, for the hot paths only, where the query builder would cost more than the query. */
export class Statement {
  readonly #values: unknown[] = [];

  /** Adds a parameter, and returns its placeholder. */
  bind(value: unknown): string {
    return `$${this.#values.push(value)}`;
  }

  async run<R = SqlRow>(db: Database, text: string): Promise<R[]> {
    return (await db.executeQuery<R>(CompiledQuery.raw(text, this.#values))).rows;
  }
}

/** `opening` holds the BEGIN and a first query, to save a round trip. `use` gets that query's rows. */
export function inTransaction<T>(
  db: Database,
  opening: string,
  use: (db: Database, rows: SqlRow[]) => Promise<T>,
): Promise<T> {
  return db.connection().execute(async (connection) => {
    try {
      const result = await use(connection, await new Statement().run(connection, opening));
      await new Statement().run(connection, 'commit');
      return result;
    } catch (error) {
      // A connection that cannot roll back is never used again.
      await new Statement().run(connection, 'rollback').catch(() => {});
      throw error;
    }
  });
}
