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
  /** Takes no new clients, and gives those that it has this long to finish. */
  close(patienceMs: number): Promise<void>;
}

/**
 * Serves the engine's single session on a Unix socket, to one transaction at a time. This process,
 * other sexton commands and psql all connect as they would to a server, so there is one SQL store.
 */
export async function startBridge(engine: Engine, socketPath: string): Promise<Bridge> {
  const session = pLimit(1);
  const acquire = (): Promise<() => void> =>
    new Promise((granted) => void session(() => new Promise<void>(granted)));
  const clients = new Set<Socket>();

  let lastServed: Socket | undefined;

  /** Tools such as pg_dump change the search path unasked. No client inherits another's settings. */
  const takeSession = async (socket: Socket): Promise<() => void> => {
    const release = await acquire();
    if (lastServed !== socket)
      await engine.exchange(simpleQuery('reset session authorization; reset all')).catch(() => {});
    lastServed = socket;
    return release;
  };

  const serve = async (socket: Socket): Promise<void> => {
    let inTransaction = false;
    let release = (): void => {};
    try {
      for await (const request of requestsOf(socket)) {
        socket.setTimeout(0);
        if (!inTransaction) release = await takeSession(socket);
        inTransaction = true;
        const reply = await engine.exchange(withoutCopyIn(request));
        socket.write(reply);
        inTransaction = !endsIdle(reply);
        if (inTransaction) socket.setTimeout(IDLE_IN_TRANSACTION_MS);
        else release();
      }
    } finally {
      socket.destroy();
      if (inTransaction) await engine.exchange(simpleQuery('rollback')).finally(release);
    }
  };

  const server = createServer((socket) => {
    clients.add(socket);
    socket.on('timeout', () => socket.destroy()).on('close', () => clients.delete(socket));
    // A client learns of any failure from its closed socket.
    socket.on('error', () => {});
    serve(socket).catch(() => {});
  });
  await once(server.listen(socketPath), 'listening');

  const maintenance = setInterval(() => {
    for (const command of MAINTENANCE) session(() => engine.exchange(simpleQuery(command))).catch(() => {});
  }, MAINTENANCE_INTERVAL_MS);

  return {
    async close(patienceMs) {
      clearInterval(maintenance);
      const cutOff = setTimeout(() => {
        for (const client of clients) client.destroy();
      }, patienceMs);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
      await acquire();
    },
  };
}
