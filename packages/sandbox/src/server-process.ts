import { type SpawnOptions, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { clip, Problem } from '@sexton/model';

const READY_WITHIN_MS = 120_000;

/**
 * Runs a program, and signals it when this shell's standard input closes. The system closes that
 * pipe however its owner ends, so not even SIGKILL leaves a server behind.
 */
const TETHER = `
signal=$1; shift
exec 3<&0
"$@" </dev/null 3<&- &
server=$!
(read -r _ <&3; kill -"$signal" "$server") &
tether=$!
wait "$server"
kill "$tether" 2>/dev/null`;

export interface ServerSpec {
  readonly program: string;
  readonly args: readonly string[];
  readonly logFile: string;
  readonly stopSignal?: 'KILL' | 'INT';
  readonly spawnOptions?: SpawnOptions;
  isReady(): Promise<boolean>;
}

export interface Server {
  /** Starts it again after a stop, with the same ports and data. */
  start(): Promise<void>;
  stop(): Promise<void>;
}

export async function startServer(spec: ServerSpec): Promise<Server> {
  let stop = async (): Promise<void> => {};
  const start = async (): Promise<void> => {
    const log = openSync(spec.logFile, 'a');
    const args = ['-c', TETHER, 'tether', spec.stopSignal ?? 'KILL', spec.program, ...spec.args];
    const shell = spawn('/bin/sh', args, { ...spec.spawnOptions, stdio: ['pipe', log, log], detached: true });
    closeSync(log);
    const exited = once(shell, 'exit');
    stop = async () => {
      shell.stdin?.destroy();
      await exited;
    };
    for (const startedMs = performance.now(); !(await spec.isReady().catch(() => false)); await sleep(50)) {
      if (shell.exitCode === null && performance.now() - startedMs < READY_WITHIN_MS) continue;
      await stop();
      const lastLines = readFileSync(spec.logFile, 'utf8').trim().split('\n').slice(-3).join(' | ');
      throw new Problem('unavailable', `${basename(spec.program)} did not start: ${clip(lastLines, 600)}`);
    }
  };
  await start();
  return { start, stop: () => stop() };
}

/** Below the range that the system hands to clients, so that the port stays free across a restart. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    const probe = createServer().listen(port, '127.0.0.1');
    const isFree = await once(probe, 'listening').then(
      () => true,
      (error: NodeJS.ErrnoException) => (error.code === 'EADDRINUSE' ? false : Promise.reject(error)),
    );
    if (!isFree) continue;
    await once(probe.close(), 'close');
    return port;
  }
}
