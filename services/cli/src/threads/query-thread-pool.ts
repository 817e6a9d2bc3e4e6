import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { QueryName, QueryThreads } from '@sexton/api';
import { Problem } from '@sexton/model';
import type { ThreadReply, ThreadSettings } from './query-thread.ts';

/** An idle thread is kept this long. Starting one is slow, and queries tend to come in bursts. */
const IDLE_MS = 30_000;

/** Runs each query on an idle thread, or else on a new one. The caller limits the concurrency. */
export class QueryThreadPool implements QueryThreads {
  readonly #settings: ThreadSettings;
  readonly #threads = new Set<Worker>();
  readonly #idle = new Map<Worker, NodeJS.Timeout>();

  constructor(settings: ThreadSettings) {
    this.#settings = settings;
  }

  async ask(name: QueryName, query: unknown, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const thread = this.#take();
    thread.postMessage({ name, query });
    const [reply]: ThreadReply[] = await once(thread, 'message', { signal }).catch(async (error: unknown) => {
      await this.#end(thread);
      throw signal.aborted ? signal.reason : toProblem(error);
    });
    this.#idle.set(
      thread,
      setTimeout(() => this.#end(thread), IDLE_MS),
    );
    if (reply && 'problem' in reply) throw new Problem(reply.problem.kind, reply.problem.message);
    return reply?.answer;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads].map((thread) => this.#end(thread)));
  }

  /** Takes the most recently used thread, so that the others can time out. */
  #take(): Worker {
    const thread = [...this.#idle.keys()].at(-1) ?? this.#start();
    this.#wake(thread);
    return thread;
  }

  #start(): Worker {
    // The bundler puts every chunk in one folder, beside the thread's script.
    const script = new URL('./query-thread.js', import.meta.url);
    const thread = new Worker(script, { workerData: this.#settings, execArgv: [] });
    this.#threads.add(thread);
    return thread.on('error', () => this.#end(thread));
  }

  #wake(thread: Worker): void {
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
  }

  async #end(thread: Worker): Promise<void> {
    this.#wake(thread);
    await thread.terminate();
    this.#threads.delete(thread);
  }
}

function toProblem(error: unknown): unknown {
  return (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY'
    ? new Problem(
        'unavailable',
        'The server has too little memory for this. Ask the store itself, with --store.',
      )
    : error;
}
