import { AsyncLocalStorage } from 'node:async_hooks';
import { clip, redactText } from '@sexton/model';
import { describeThrown } from './describe-thrown.ts';

const running = new AsyncLocalStorage<string>();

/** Runs a user's code, so that whatever it leaves running can be traced to its file. */
export function runAsCodeOf<T>(file: string, run: () => T): T {
  return running.run(file, run);
}

/**
 * For a handler of `uncaughtException`. Undefined unless a user's code caused the error, as with a promise that it
 * did not await.
 */
export function describeStrayError(thrown: unknown): { file: string; error: string } | undefined {
  const file = running.getStore();
  return file === undefined ? undefined : { file, error: clip(redactText(describeThrown(thrown))) };
}
