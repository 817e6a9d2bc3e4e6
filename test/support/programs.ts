import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cacheDir, executableIn, findPrograms } from '@sexton/sandbox';
import { unpackFromDebian } from './debian.ts';

/** What conda-forge lacks: the names that each goes by on PATH, its Debian packages, and its place in them. */
export const FROM_DEBIAN = {
  chromium: {
    names: ['chromium', 'chromium-browser', 'google-chrome'],
    packages: ['chromium', 'fonts-liberation'],
    program: 'usr/lib/chromium/chromium',
  },
  // conda-forge's prometheus leaves promtool out. Later releases of Debian give it a package of its own.
  promtool: {
    names: ['promtool'],
    packages: ['?or(?exact-name(promtool),?exact-name(prometheus))'],
    program: 'usr/bin/promtool',
  },
  pgbouncer: { names: ['pgbouncer'], packages: ['pgbouncer'], program: 'usr/sbin/pgbouncer' },
};

/** The paths of a toolkit's programs. What is not on PATH is fetched into the cache. */
export async function programsOf(toolkit, onInstall?) {
  const wanted = FROM_DEBIAN[toolkit];
  if (!wanted) return findPrograms(toolkit, process.env, onInstall);
  const path = (process.env.PATH ?? '').split(delimiter);
  const found = wanted.names.map((name) => executableIn(path, name)).find(Boolean);
  if (found) return { [toolkit]: found };
  try {
    const folder = join(cacheDir(process.env), `debian-${toolkit}`);
    return { [toolkit]: await unpackFromDebian(folder, wanted, onInstall) };
  } catch (error) {
    throw new Error(
      `Cannot find ${toolkit} on PATH, and cannot fetch it with apt-get (${error.message}). Install it, and run the tests again.`,
    );
  }
}

/** Runs a program to its end, and gives its output. If it fails, that is thrown. */
export async function execute(program, args, { input = '', ...options } = {}) {
  const child = spawn(program, args, options);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (code === 0) return stdout;
  throw new Error(`${program} ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
}
