import type { Witness } from './continuity.ts';

export interface Consumer {
  /** Takes no more decisions, and waits for those that are running. */
  stop(): Promise<void>;
}

/**
 * Tells workers which decisions to look at, by their positions and nothing else. One may be lost
 * or run twice: the log says what is owed, and retries are the sweep's business.
 */
export interface Queue {
  /** For a queue that outlives its process. */
  readonly witness?: Witness;
  /** Does nothing for a decision that is still waiting. */
  enqueue(decisions: readonly number[]): Promise<void>;
  /** A decision's turn ends with its handler, even one that throws. The consumer never runs it twice at once. */
  consume(concurrency: number, handle: (decision: number) => Promise<void>): Consumer;
  close(): Promise<void>;
}
