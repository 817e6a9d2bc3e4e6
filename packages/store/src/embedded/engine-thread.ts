/** The entry point of the thread that runs PGlite, so that a long query never stalls the watch. */
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { flush, flushTree } from '../flush.ts';
import type { EngineMessage } from './engine.ts';
import { openPglite } from './open-pglite.ts';
import { unpackFolder } from './packed-folder.ts';

const dataDir = String(workerData);

function post(message: EngineMessage, transfer: ArrayBuffer[] = []): void {
  parentPort?.postMessage(message, transfer);
}

/** In a thread, `exit` ends only the thread, and no `catch` of PGlite's can stop it. */
function die(cause: string): never {
  post({ cause });
  process.exit(1);
}

if (!existsSync(dataDir)) {
  // Created under another name and then renamed, so that a kill or a power cut halfway leaves no half-made database.
  const unfinished = `${dataDir}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  // The build puts it beside this script.
  unpackFolder(readFileSync(new URL('./empty-database.json', import.meta.url), 'utf8'), unfinished);
  await flushTree(unfinished);
  renameSync(unfinished, dataDir);
}
// At every start, as the process that renamed it may have been killed before it flushed.
flush(dirname(dataDir));
const pglite = await openPglite(dataDir, die);

parentPort?.on('message', async (request: Uint8Array | 'close') => {
  // The reply may be a view of a larger buffer. Copy it, or posting it would copy the whole buffer.
  const reply = request === 'close' ? await pglite.close() : new Uint8Array(await pglite.exchange(request));
  post(reply ?? new Uint8Array(), reply ? [reply.buffer] : []);
});
post(new Uint8Array());
