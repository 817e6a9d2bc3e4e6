import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { kubeconfigFor } from '@sexton/sandbox';
import { runSexton, SEXTON, spawnSexton } from '../support/sexton.ts';

/** Makes a process as if it ran on a host named example, and so many days ago. */
const disguise = (daysAgo) => [
  '--import',
  `data:text/javascript,${encodeURIComponent(`
    import os from 'node:os';
    import { syncBuiltinESMExports } from 'node:module';
    os.hostname = () => 'example';
    syncBuiltinESMExports();
    const { now } = Date;
    globalThis.Date = class extends Date {
      static now = () => now() - ${daysAgo} * 86_400_000;
      constructor(...args) { super(...(args.length > 0 ? args : [Date.now()])); }
    };`)}`,
];

export const rule = (kind, name, spec) => ({
  apiVersion: 'sexton.dev/v1alpha1',
  kind,
  metadata: { name },
  spec: { mode: 'Enforce', ...spec },
});

export async function until(isSo, what = String(isSo)) {
  for (let tries = 0; !(await isSo()); tries += 1) {
    assert(tries < 600, `Waited in vain for ${what}`);
    await sleep(250);
  }
}

/** Runs a build of Sexton for a story, so that the log names no path, host or user of the machine. */
export function newDriver(plane, home, store, script = SEXTON) {
  const write = (name, content) =>
    writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content));
  const signIn = (token) =>
    write(
      'kubeconfig',
      kubeconfigFor(
        { server: plane.url, 'certificate-authority-data': readFileSync(plane.caFile, 'base64') },
        { token },
      ),
    );
  const env = { SEXTON_STORE: store, KUBECONFIG: 'kubeconfig', SUDO_USER: 'operator' };
  const cli = async (...args) => {
    const result = await runSexton(home, args, { env, script, nodeArgs: disguise(0) });
    assert.equal(result.code, 0, `${args.join(' ')}: ${result.stdout}${result.stderr}`);
  };
  let sexton: object;
  const start = async (daysAgo, ...flags) => {
    sexton = spawnSexton(home, ['run', '--listen=127.0.0.1:0', ...flags], {
      env,
      script,
      nodeArgs: disguise(daysAgo),
    });
    sexton.url = (await sexton.started()).listen;
  };
  const ask = async (route) => (await fetch(`${sexton.url}/api/v1/${route}`)).json();
  const untilState = ({ metadata }, state) =>
    until(
      async () => (await ask(`why?object=${metadata.uid}`)).state === state,
      `${metadata.name} to be ${state}`,
    );
  const untilProblem = (wanted) =>
    until(async () => (await ask('status')).problems.some(({ code }) => code === wanted));
  const untilHealthy = () => until(async () => (await ask('status')).healthy);
  const stop = (signal?) => sexton?.stop(signal);
  return { write, signIn, cli, start, stop, ask, untilState, untilProblem, untilHealthy };
}
