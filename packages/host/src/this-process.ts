import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import type { Writer } from '@sexton/model';
import { BUILD } from './build.ts';

/** A container that restarts keeps its host name and process id, so these alone are not unique. */
export function thisProcess(): Writer {
  return { build: BUILD, process: `${hostname()}/${process.pid}/${randomBytes(3).toString('hex')}` };
}

/** The name of the local user who runs the command. */
export function thisUser(): string {
  try {
    return `${process.env.SUDO_USER || userInfo().username}@${hostname()}`;
  } catch {
    // A container can run under an id that has no name.
    return `uid-${process.getuid?.()}@${hostname()}`;
  }
}

/** Aborts at the first SIGTERM or SIGINT. A second one ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => (controller.signal.aborted ? process.exit(1) : controller.abort());
  process.on('SIGTERM', stop).on('SIGINT', stop);
  return controller.signal;
}

/** Removes a path when the process exits for any reason except SIGKILL. */
export function removeOnExit(path: string): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  process.once('exit', () => rmSync(path, { recursive: true, force: true }));
}
