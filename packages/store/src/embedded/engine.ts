import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** One PostgreSQL session that takes wire messages and returns wire messages, one call at a time. */
export interface Engine {
  exchange(messages: Uint8Array): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** What the thread posts: a reply, or why it is about to end. */
export type EngineMessage = Uint8Array | { readonly cause: string };

export async function startEngine(
  threadScript: URL,
  dataDir: string,
  onCrash: (error: unknown) => void,
): Promise<Engine> {
  // A program that imports Sexton may have been started with flags that no thread can take, such as --input-type.
  const thread = new Worker(threadScript, { workerData: dataDir, execArgv: [] });
  let crash: unknown;
  thread.on('error', (error) => {
    crash = error;
  });
  const nextReply = async (): Promise<Uint8Array> => {
    const [message] = (await once(thread, 'message')) as [EngineMessage];
    if (message instanceof Uint8Array) return message;
    thread.emit('error', new Error(message.cause));
    throw crash;
  };
  const ask = async (request: Uint8Array | 'close'): Promise<Uint8Array> => {
    if (crash) throw crash;
    thread.postMessage(request);
    return nextReply();
  };
  await nextReply();
  thread.on('error', onCrash);
  return {
    exchange: (messages) => ask(new Uint8Array(messages)),
    async close() {
      if (!crash) await ask('close');
      await thread.terminate();
    },
  };
}
