/** The entry point of the thread that runs PGlite, so that a long query never stalls the watch. */
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';

const dataDir = String(workerData);

if (!existsSync(dataDir)) {
  // Made aside and then renamed, so that a kill halfway leaves no half-made database.
  const unfinished = `${dataDir}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { mode: 0o700 });
  await (await PGlite.create(unfinished)).close();
  renameSync(unfinished, dataDir);
}
const pglite = await PGlite.create(dataDir);

parentPort?.on('message', async (request: Uint8Array | 'close') => {
  // The reply is a view of a larger buffer, all of which posting it would copy.
  const reply =
    request === 'close' ? await pglite.close() : new Uint8Array(await pglite.execProtocolRaw(request));
  parentPort?.postMessage(reply ?? new Uint8Array(), reply ? [reply.buffer] : []);
});
parentPort?.postMessage(new Uint8Array());
