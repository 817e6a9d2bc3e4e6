import type { Witness } from './continuity.ts';

export interface Consumer {
  /** Takes no more jobs, and waits for those in hand. */
  stop(): Promise<void>;
}

/**
 * Tells workers which decisions to look at. A job is a decision's position and nothing else. It
 * may be lost or run twice: the log says what is owed, and retries are the sweep's business.
 */
export interface Queue {
  /** For a queue that outlives its process. */
  readonly witness?: Witness;
  /** Does nothing for a decision whose job is waiting or running. */
  enqueue(decisions: readonly number[]): Promise<void>;
  /** A job ends with its handler, even one that throws, and can then be enqueued again. */
  consume(concurrency: number, handle: (decision: number) => Promise<void>): Consumer;
  close(): Promise<void>;
}
