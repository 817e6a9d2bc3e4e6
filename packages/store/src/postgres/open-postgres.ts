import { type Clock, messageOf, Problem, type Store, type Writer } from '@sexton/core';
import pg from 'pg';
import { type Connection, openDatabase } from './database.ts';
import { prepareSchema, type SchemaOptions } from './migrate.ts';
import { PostgresStore, type PostgresStoreParts } from './postgres-store.ts';

export interface StoreOptions extends SchemaOptions {
  readonly writer: Writer;
  readonly clock: Clock;
}

export async function openPostgresStore(url: string, options: StoreOptions): Promise<Store> {
  const config: pg.PoolConfig = {
    connectionString: url,
    application_name: 'sexton',
    max: 8,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // A service must notice a silent socket. A command such as rebuild may take its time.
    query_timeout: options.isService ? 60_000 : 0,
    // A process that freezes while it holds the log's lock must not stop the others for long.
    idle_in_transaction_session_timeout: 10_000,
  };
  return openStoreOn({ config, label: labelOf(config) }, options);
}

export async function openStoreOn(
  connection: Connection,
  { writer, clock, ...options }: StoreOptions,
  embedded?: Pick<PostgresStoreParts, 'afterClose' | 'isGuest' | 'folder'>,
): Promise<Store> {
  const db = openDatabase(connection);
  try {
    const id = await prepareSchema(db, connection.label, options);
    return new PostgresStore({
      id,
      db,
      connection,
      writer,
      clock,
      embedded: embedded !== undefined,
      ...embedded,
    });
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

function labelOf(config: pg.PoolConfig): string {
  const advice =
    'Write postgres://user:password@host:port/database, and percent-encode any / ? # in the password.';
  // Such a password ends the host early, and parts of it would be shown as the port and database.
  if (/^[^/]*\/\/[^/?#@]*:[^/?#@]*[/?#][^@=]*@/.test(config.connectionString ?? '')) {
    throw new Problem('input', `The PostgreSQL URL is not valid. ${advice}`);
  }
  try {
    const { host, port, database } = new pg.Client(config);
    return `PostgreSQL at ${host}:${port}/${database}`;
  } catch (error) {
    const isFileError = error instanceof Error && 'path' in error;
    throw new Problem('input', `The PostgreSQL URL is not valid. ${isFileError ? messageOf(error) : advice}`);
  }
}
