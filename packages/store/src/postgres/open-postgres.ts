import type { Clock, Store } from '@sexton/engine';
import { Problem, type Writer } from '@sexton/model';
import pg from 'pg';
import type { Connection } from './connection.ts';
import { openDatabase } from './database.ts';
import { prepareSchema, type SchemaOptions } from './migrate.ts';
import { PostgresStore, type PostgresStoreParts } from './postgres-store.ts';
import { readSslSettings } from './ssl-mode.ts';

/** A process that freezes while it holds the log's lock must not stop the others for long. */
const IDLE_IN_TRANSACTION_MS = 10_000;

export interface StoreOptions extends SchemaOptions {
  readonly writer: Writer;
  readonly clock: Clock;
  /** The most connections to a server, beside the one that holds leases. */
  readonly poolSize?: number | undefined;
}

export async function openPostgresStore(fullUrl: string, options: StoreOptions): Promise<Store> {
  checkUrl(fullUrl);
  const { url, negotiation, encryptions } = readSslSettings(fullUrl, process.env);
  const config: pg.PoolConfig = {
    connectionString: url,
    sslnegotiation: negotiation,
    application_name: 'sexton',
    max: options.poolSize ?? 8,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // A service must notice a silent socket. A command such as rebuild may take its time.
    query_timeout: options.isService ? 60_000 : 0,
    // PgBouncer would refuse this as a parameter of the connection.
    onConnect: (client) =>
      client.query(`set idle_in_transaction_session_timeout = ${IDLE_IN_TRANSACTION_MS}`),
  };
  const { host, port, database } = addressOf(config);
  const label = `PostgreSQL at ${host}:${port}/${database}`;
  // A Unix socket has no TLS, so psql ignores sslmode there.
  return openStoreOn(
    { config, label, encryptions: host.startsWith('/') ? [() => false] : encryptions },
    options,
  );
}

export async function openStoreOn(
  connection: Connection,
  { writer, clock, ...options }: StoreOptions,
  embedded?: Pick<PostgresStoreParts, 'afterClose' | 'isClient' | 'folder'>,
): Promise<Store> {
  const db = openDatabase(connection);
  try {
    const id = await prepareSchema(db, connection.label, options);
    return new PostgresStore({ id, db, connection, writer, clock, ...embedded });
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

function invalidUrl(): Problem {
  return new Problem(
    'input',
    'The PostgreSQL URL is not valid. Write postgres://user:password@host:port/database, and percent-encode any / ? # in the password.',
  );
}

/** Rejects a password with an unencoded / or ?, as parts of it would be shown as the port and database, and any #, which cuts the URL short. */
function checkUrl(url: string): void {
  if (/^[^/]*\/\/[^/?#@]*:[^/?#@]*[/?#][^@=]*@|#/.test(url)) throw invalidUrl();
}

function addressOf(config: pg.PoolConfig): Pick<pg.Client, 'host' | 'port' | 'database'> {
  try {
    return new pg.Client({ ...config, ssl: true });
  } catch {
    throw invalidUrl();
  }
}
