import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { OnProgress, Store } from '@sexton/engine';
import { Problem, type Writer } from '@sexton/model';
import { openEmbeddedStore, openExportedStore, openPostgresStore } from '@sexton/store';
import type { StoreFlags } from '../flags.ts';
import { printable } from '../text/printable.ts';
import { progressLine } from '../text/progress-line.ts';
import { openExportFile } from './export-file.ts';
import { readAuthority } from './read-flag-file.ts';
import { systemClock, thisProcess } from './runtime.ts';

export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

/** What `--store` names, or else the folder for the kubeconfig's context. */
export async function locateStore(flags: StoreFlags): Promise<string> {
  if (flags.store !== undefined && isPostgresUrl(flags.store))
    return withAuthority(flags.store, flags.storeCa);
  if (flags.store === undefined) {
    const { loadContext } = await import('./open-cluster.ts');
    try {
      return defaultStoreDir(loadContext(flags).name);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw new Problem(
        'input',
        `${error.message} The context says which store to use; --store names one directly.`,
      );
    }
  }
  // Not repeated in the message: it may hold a password.
  if (flags.store.trim() === '' || /^[\w+:]+:\/|password=/i.test(flags.store)) {
    throw new Problem(
      'input',
      '--store takes a folder, an exported file, or a URL that starts with postgres://.',
    );
  }
  return resolve(flags.store);
}

/**
 * The last of a URL's parameters counts, so these override its own. Only `verify-ca` stands: it is how
 * one reaches a server whose certificate does not bear the name that it goes by.
 */
function withAuthority(url: string, caFile: string | undefined): string {
  if (caFile === undefined) return url;
  readAuthority('--store-ca', caFile);
  const mode = /[?&]sslmode=verify-ca(&|$)/.test(url) ? 'verify-ca' : 'verify-full';
  return `${url}${url.includes('?') ? '&' : '?'}sslmode=${mode}&sslrootcert=${encodeURIComponent(caFile)}`;
}

/** What a store asks of the program that has opened it. */
interface Host {
  readonly writer: Writer;
  readonly onProgress: OnProgress;
  readonly poolSize: number;
  onCrash(problem: Problem): void;
}

/** A `service` and a `founder` set up a store where there is none, and a `visitor` does not. */
export async function openStore(
  location: string,
  role: 'service' | 'founder' | 'visitor',
  {
    writer = thisProcess(),
    onProgress = progressLine.show,
    onCrash = exitWith,
    poolSize,
  }: Partial<Host> = {},
): Promise<Store> {
  const options = {
    writer,
    clock: systemClock,
    create: role !== 'visitor',
    isService: role === 'service',
    onProgress,
    poolSize,
  };
  if (isPostgresUrl(location)) return openPostgresStore(location, options);
  if (role === 'visitor' && statSync(location, { throwIfNoEntry: false })?.isDirectory() === false)
    return openExportedStore(
      await openExportFile(location, location, 'Reading the file', onProgress),
      writer,
      onProgress,
    );
  // The bundler puts every chunk in one folder, beside the thread's script.
  return openEmbeddedStore(location, {
    ...options,
    onCrash,
    threadScript: new URL('./engine-thread.js', import.meta.url),
  });
}

export async function withStore<T>(flags: StoreFlags, use: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(await locateStore(flags), 'visitor');
  return use(store).finally(() => store.close());
}

/** There is nothing to drain: no outcome could be recorded. */
function exitWith({ message }: Problem): never {
  process.stderr.write(`sexton: ${printable(message)}\n`);
  process.exit(1);
}

/** A context's name can hold anything, as an ARN does. The digest keeps look-alikes apart. */
function defaultStoreDir(context: string): string {
  const digest = createHash('sha256').update(context).digest('hex').slice(0, 8);
  const stateDir = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  return join(stateDir, 'sexton', `${context.replace(/[^\w-]+/g, '-').slice(-32)}-${digest}`);
}
