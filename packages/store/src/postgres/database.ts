import { messageOf, Problem } from '@sexton/model';
import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { type Connection, openPool } from './connection.ts';
import type { Schema } from './schema.ts';

export type Database = Kysely<Schema>;

const UNDEFINED_TABLE = '42P01';
const READ_ONLY = '25006';
const { INT8, TIMESTAMPTZ } = pg.types.builtins;

const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(TIMESTAMPTZ, (text: string) => {
  // A time in UTC only needs reformatting, which is faster than parsing it.
  const [, day, time, fraction = ''] = /^(\d{4}-\d\d-\d\d) ([\d:]{8})(?:\.(\d{1,3}))?\+00$/.exec(text) ?? [];
  if (day) return `${day}T${time}.${fraction.padEnd(3, '0')}Z`;
  const date: unknown = pg.types.getTypeParser(TIMESTAMPTZ)(text);
  return date instanceof Date ? date.toISOString() : text;
});

/** A pool on which every failure is a Problem, and a connection that failed is never used again. */
export function openDatabase(connection: Connection): Database {
  const { config, label } = connection;
  const pool = openPool({ ...connection, config: { ...config, types } });

  const connect = async (): Promise<PostgresPoolClient> => {
    const client = await pool.connect().catch((error: unknown) => Promise.reject(toProblem(label, error)));
    let broken: Problem | undefined;
    const query = async (text: string, values: unknown[]): Promise<pg.QueryResult> => {
      if (broken) throw broken;
      // Several statements give several results. Only the last is wanted.
      const last = (result: pg.QueryResult | pg.QueryResult[]): pg.QueryResult =>
        Array.isArray(result) ? (result.at(-1) as pg.QueryResult) : result;
      return client.query(text, values).then(last, (error: unknown) => {
        const problem = toProblem(label, error);
        // A session that began read-only stays so after the database is made writable again.
        const isReusable =
          error instanceof pg.DatabaseError && error.severity === 'ERROR' && error.code !== READ_ONLY;
        if (!isReusable) broken = problem;
        throw problem;
      });
    };
    return { query, release: () => client.release(broken) } as unknown as PostgresPoolClient;
  };
  return new Kysely({ dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }) });
}

export function toProblem(label: string, error: unknown): Problem {
  const cause = messageOf(error).replace(/\.$/, '');
  if (!(error instanceof pg.DatabaseError))
    return new Problem('unavailable', `Cannot reach ${label}: ${cause}.`);
  if (error.code === UNDEFINED_TABLE) {
    return new Problem('refused', `A table is missing from ${label}: ${cause}. Run "sexton rebuild".`);
  }
  return new Problem('unavailable', `Cannot use ${label}: ${cause}.`);
}
