import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Question, QuestionThreads } from '@sexton/api';
import { Problem } from '@sexton/model';
import type { ThreadReply, ThreadSettings } from './question-thread.ts';

/** A thread takes a moment to start, and memory while it lives. Questions tend to come in runs. */
const IDLE_MS = 30_000;

/** Starts a thread for each question that finds none idle. Its caller bounds how many are asked at once. */
export class QuestionThreadPool implements QuestionThreads {
  readonly #settings: ThreadSettings;
  readonly #threads = new Set<Worker>();
  readonly #idle = new Map<Worker, NodeJS.Timeout>();

  constructor(settings: ThreadSettings) {
    this.#settings = settings;
  }

  async ask(question: Question, query: unknown, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const thread = this.#take();
    thread.postMessage({ question, query });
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

  /** The one that was last used, so that the others can expire. */
  #take(): Worker {
    const thread = [...this.#idle.keys()].at(-1) ?? this.#start();
    this.#wake(thread);
    return thread;
  }

  #start(): Worker {
    // The bundler puts every chunk in one folder, beside the thread's script.
    const script = new URL('./question-thread.js', import.meta.url);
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
