/** The entry point of a thread that answers long questions, one at a time, over its own connections to the store. */

import { parentPort, workerData } from 'node:worker_threads';
import type { Question } from '@sexton/api';
import { controlsFrom } from '@sexton/controls';
import type { Store } from '@sexton/engine';
import { systemClock } from '@sexton/host';
import { Problem, type Writer } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { openStore } from '../wiring/open-store.ts';

export interface ThreadSettings {
  readonly location: string;
  readonly writer: Writer;
}

/** A Problem would lose its class on the way. Any other error ends the thread, and arrives as that. */
export type ThreadReply =
  { readonly answer: unknown } | { readonly problem: Pick<Problem, 'kind' | 'message'> };

const { location, writer }: ThreadSettings = workerData;
let store: Store | undefined;

async function reply(question: Question, query: never): Promise<ThreadReply> {
  try {
    store ??= await openStore(location, 'visitor', { writer, poolSize: 2, onProgress: () => {} });
    const { propose } = controlsFrom(store, systemClock, 'api');
    return { answer: await { ...queriesOn(store, systemClock), propose }[question](query) };
  } catch (error) {
    if (error instanceof Problem) return { problem: { kind: error.kind, message: error.message } };
    throw error;
  }
}

parentPort?.on('message', async ({ question, query }: { question: Question; query: never }) =>
  parentPort?.postMessage(await reply(question, query)),
);
