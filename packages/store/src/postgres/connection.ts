import { messageOf } from '@sexton/model';
import pg from 'pg';
import type { Encryption } from './ssl-mode.ts';

export interface Connection {
  readonly config: pg.PoolConfig;
  /** To be tried in order. Without them, `config.ssl` applies. */
  readonly encryptions?: readonly Encryption[];
  /** Names the database in messages. It holds no password. */
  readonly label: string;
}

export interface Pool {
  connect(): Promise<pg.PoolClient>;
  end(): Promise<void>;
}

/** What pg_hba.conf and PgBouncer answer to a connection with the wrong kind of encryption. */
const REJECTIONS = new Set(['28000', '08P01']);

/** Opens a connection outside any pool. `onError` is called if it breaks. */
export function connectClient(
  connection: Connection,
  onError: (client: pg.Client) => void,
): Promise<pg.Client> {
  return firstAccepted(clientClassesOf(connection), async (Client) => {
    const client = new Client(connection.config);
    client.on('error', () => onError(client));
    await client.connect().catch((error: unknown) => {
      client.end().catch(() => {});
      throw error;
    });
    return client;
  });
}

/** A pool of `pg` has one kind of encryption. So there is one for each, and the one in use is tried first. */
export function openPool(connection: Connection): Pool {
  const pools = clientClassesOf(connection).map((Client) =>
    new pg.Pool({ ...connection.config, Client })
      // A connection that breaks between queries shows itself at the next one.
      .on('error', () => {})
      .on('connect', (client) => client.on('error', () => {})),
  );
  return {
    connect: () =>
      firstAccepted(
        [...pools].sort((a, b) => b.totalCount - a.totalCount),
        (pool) => pool.connect(),
      ),
    end: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  };
}

function clientClassesOf({ encryptions }: Connection): (new (config?: pg.ClientConfig) => pg.Client)[] {
  if (!encryptions) return [pg.Client];
  return encryptions.map(
    (encryption) =>
      class extends pg.Client {
        constructor(config?: pg.ClientConfig) {
          super({ ...config, ssl: encryption() });
        }
      },
  );
}

/** A server that is down or starting has not refused TLS, so that never leads to a connection without it. */
async function firstAccepted<Way, Client>(
  [way, ...others]: readonly Way[],
  connect: (way: Way) => Promise<Client>,
): Promise<Client> {
  try {
    return await connect(way as Way);
  } catch (error) {
    if (others.length === 0 || !isRefusalOfEncryption(error)) throw error;
    return firstAccepted(others, connect).catch((next: Error) => {
      const cause = messageOf(error);
      if (!cause.includes('does not support SSL') && cause !== next.message)
        next.message = `${cause}; and then: ${next.message}`;
      throw next;
    });
  }
}

function isRefusalOfEncryption(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return REJECTIONS.has(error.code ?? '');
  const { code = '', message } = error as NodeJS.ErrnoException;
  return /SSL|TLS|CERT|CRL|SIGNATURE/.test(code) || message.includes('does not support SSL');
}
