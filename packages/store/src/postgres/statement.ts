import { CompiledQuery } from 'kysely';
import type { Database } from './database.ts';
import type { SqlRow } from './row-codec.ts';

/** For the statements of every read and append, where building a query would take longer than running it. */
export class Statement {
  readonly #values: unknown[] = [];

  /** Every value travels as a parameter. Gives its placeholder. */
  bind(value: unknown): string {
    return `$${this.#values.push(value)}`;
  }

  async run<R = SqlRow>(db: Database, text: string): Promise<R[]> {
    return (await db.executeQuery<R>(CompiledQuery.raw(text, this.#values))).rows;
  }
}

/** `opening` begins the transaction, and asks its first question in the same round trip. */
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
