import type { Instant, Rollback } from '@sexton/model';

/** Keeps, outside the store, the latest head that any process has seen. */
export interface Witness {
  /** Keeps whichever sorts last, of this text and the one that it had. Returns the one that it had. */
  exchange(seenHead: string | null): Promise<string | null>;
}

/** Whether a store still holds all that was committed to it. If not, its next append records a pause first. */
export interface Continuity {
  /** What the next append would pause for. It writes nothing. */
  findRollback(): Promise<Rollback | null>;
  /** Checks now, without waiting for an append, and tells the witness. Returns when a rollback was last recorded. */
  check(): Promise<Instant | null>;
  /** To be called before the first append. */
  useWitness(witness: Witness): void;
}
