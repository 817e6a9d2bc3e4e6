import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

export const SEXTON = resolve('dist/sexton.js');

/** Optimising PGlite's WebAssembly takes seconds of processor time, which no test runs long enough to win back. */
export const QUICK_START = ['--liftoff-only'];
/** Nor does the command live long enough to gain from optimised JavaScript, from collecting garbage on several threads, or from a small heap. */
const SHORT_LIFE = [...QUICK_START, '--no-opt', '--single-threaded-gc', '--min-semi-space-size=16'];

/** The built command, in a home of its own, so that it can never find the user's kubeconfig or stores. */
export function spawnSexton(
  home: string,
  args: string[],
  { env = {}, input = '', nodeArgs = SHORT_LIFE, script = SEXTON, uid = undefined } = {},
) {
  const child = spawn(process.execPath, [...nodeArgs, script, ...args], {
    uid,
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  const logs = () =>
    output.stderr
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));

  return {
    pid: child.pid,
    output,
    exited,
    logs,
    signal: (name) => child.kill(name),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
    /** The fields of its "Started." line. */
    async started() {
      for (;;) {
        const line = logs().find(({ msg }) => msg === 'Started.');
        if (line) return line;
        const ended = await Promise.race([exited, once(child.stderr, 'data').then(() => null)]);
        if (ended) throw new Error(`sexton exited with ${ended.code}: ${ended.stderr}`);
      }
    },
  };
}

export async function runSexton(home: string, args: string[], options?) {
  const result = await spawnSexton(home, args, options).exited;
  return { ...result, json: args.includes('json') && result.stdout ? JSON.parse(result.stdout) : undefined };
}
