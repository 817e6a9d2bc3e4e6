import type { Instant } from '@sexton/model';

export interface Clock {
  now(): Instant;
  /** Resolves after the time, or as soon as the signal aborts. */
  sleep(durationMs: number, signal?: AbortSignal): Promise<void>;
}

type Log = (fields: object, message: string) => void;

export interface Logger {
  readonly debug: Log;
  readonly info: Log;
  readonly warn: Log;
}

/** All that a service takes from the process around it, so that a test can stand in for each. */
export interface Runtime {
  readonly clock: Clock;
  /** From 0 up to, but not including, 1. */
  readonly random: () => number;
  readonly logger: Logger;
}

/** Hears how far long work has come, in positions of the log. */
export type OnProgress = (activity: string, done: number, total: number) => void;
