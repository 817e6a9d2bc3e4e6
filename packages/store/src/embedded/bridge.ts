/**
 * Serves PGlite's single session on a Unix socket, one transaction at a time. This process, other sexton commands and
 * psql all connect as they would to a server, so there is only one SQL store to maintain.
 *
 * @electric-sql/pglite-socket (0.3.4) does a similar job, but cannot be used here:
 * - Its peer dependencies are another exact version of PGlite and seven extensions, which every user would install.
 * - It needs the PGlite object itself, and Sexton keeps that in a worker thread that takes only wire messages.
 * - Outside a transaction it takes turns by message, so one client's Parse can come between another's Parse and Bind.
 * - It does not reset the session between clients, so pg_dump's empty search path would break Sexton's queries.
 * - Its only timeout closes every idle connection, in a transaction or not, including the one that holds the leases.
 */
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import pLimit from 'p-limit';
import type { Engine } from './engine.ts';
import { endsIdle, requestsOf, simpleQuery, withoutCopyIn } from './wire.ts';

/** A client that sits in an open transaction blocks all the others, so it is cut off. */
const IDLE_IN_TRANSACTION_MS = 30_000;

/** PGlite has no background processes to do this. */
const MAINTENANCE = ['vacuum (analyze)', 'checkpoint'];
const MAINTENANCE_INTERVAL_MS = 5 * 60_000;

export interface Bridge {
  /** Stops accepting clients, and gives the connected ones this long to finish. */
  close(graceMs: number): Promise<void>;
}

export async function startBridge(engine: Engine, socketPath: string): Promise<Bridge> {
  const oneAtATime = pLimit(1);
  const execute = (command: string): Promise<unknown> => engine.exchange(simpleQuery(command));
  /** Each client, and a promise that resolves once it has left and its transaction has ended. */
  const clients = new Map<Socket, Promise<unknown>>();
  let lastServed: Socket | undefined;

  /** Serves a client's requests until it is outside a transaction again. Rolls back if it leaves before that. */
  const serveTransaction = async (
    socket: Socket,
    first: Buffer,
    rest: AsyncIterator<Buffer>,
  ): Promise<void> => {
    // Tools such as pg_dump change the search path, and no client may inherit another's settings.
    if (lastServed !== socket) await execute('reset session authorization; reset all').catch(() => {});
    lastServed = socket;
    let isIdle = false;
    try {
      for (let request: Buffer | undefined = first; request; request = (await rest.next()).value) {
        socket.setTimeout(0);
        const reply = await engine.exchange(withoutCopyIn(request));
        socket.write(reply);
        isIdle = endsIdle(reply);
        if (isIdle) return;
        socket.setTimeout(IDLE_IN_TRANSACTION_MS);
      }
    } finally {
      if (!isIdle) await execute('rollback');
    }
  };

  const serve = async (socket: Socket): Promise<void> => {
    const requests = requestsOf(socket);
    for await (const first of requests) await oneAtATime(serveTransaction, socket, first, requests);
  };

  const server = createServer((socket) => {
    // A client learns of any failure from its closed socket.
    socket.on('timeout', () => socket.destroy()).on('error', () => {});
    const disconnect = (): void => {
      socket.destroy();
      clients.delete(socket);
    };
    clients.set(socket, serve(socket).then(disconnect, disconnect));
  });
  await once(server.listen(socketPath), 'listening');

  const maintenance = setInterval(() => {
    for (const command of MAINTENANCE) oneAtATime(execute, command).catch(() => {});
  }, MAINTENANCE_INTERVAL_MS);

  return {
    async close(graceMs) {
      clearInterval(maintenance);
      const cutOff = setTimeout(() => {
        for (const client of clients.keys()) client.destroy();
      }, graceMs);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
      // A rollback or a vacuum may still be running.
      await Promise.all([...clients.values(), oneAtATime(() => {})]);
    },
  };
}
