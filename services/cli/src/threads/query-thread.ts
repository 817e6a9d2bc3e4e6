/** The entry point of a worker thread that runs long queries, one at a time, on its own store connections. */

import { parentPort, workerData } from 'node:worker_threads';
import type { QueryName } from '@sexton/api';
import type { Store } from '@sexton/engine';
import { systemClock } from '@sexton/host';
import { Problem, type Writer } from '@sexton/model';
import { operationsOn } from '@sexton/protocol';
import { openStore } from '../wiring/open-store.ts';

export interface ThreadSettings {
  readonly location: string;
  readonly writer: Writer;
}

/** A Problem is sent as data, as it would lose its class between threads. Any other error ends the thread. */
export type ThreadReply =
  { readonly answer: unknown } | { readonly problem: Pick<Problem, 'kind' | 'message'> };

const { location, writer }: ThreadSettings = workerData;
let store: Store | undefined;

async function reply(name: QueryName, query: never): Promise<ThreadReply> {
  try {
    store ??= await openStore(location, 'existing', { writer, poolSize: 2, onProgress: () => {} });
    return { answer: await operationsOn(store, systemClock, 'api')[name](query) };
  } catch (error) {
    if (error instanceof Problem) return { problem: { kind: error.kind, message: error.message } };
    throw error;
  }
}

parentPort?.on('message', async ({ name, query }: { name: QueryName; query: never }) =>
  parentPort?.postMessage(await reply(name, query)),
);
