import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isSlipOf, Problem } from '@sexton/model';
import { isPostgresUrl, parseStoreLocation } from '@sexton/store';
import type { StoreFlags } from '../flags.ts';
import { readCaFile } from '../input/read-flag-file.ts';

/** What `--store` names, or else the folder for the kubeconfig's context. */
export async function locateStore(flags: StoreFlags): Promise<string> {
  if (flags.store !== undefined)
    return isPostgresUrl(flags.store)
      ? withCaFile(flags.store, flags.storeCa)
      : parseStoreLocation(flags.store);
  const { loadContext } = await import('../wiring/open-cluster.ts');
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

/**
 * Appends TLS parameters, which override the URL's own. `verify-ca` is kept, because it is the only way to reach a
 * server whose certificate has a different host name.
 */
function withCaFile(url: string, caFile: string | undefined): string {
  if (caFile === undefined) return url;
  readCaFile('--store-ca', caFile);
  const mode = /[?&]sslmode=verify-ca(&|$)/.test(url) ? 'verify-ca' : 'verify-full';
  return `${url}${url.includes('?') ? '&' : '?'}sslmode=${mode}&sslrootcert=${encodeURIComponent(caFile)}`;
}

/** A context's name can have any characters, as an ARN does. The digest keeps similar names apart. */
function defaultStoreDir(context: string): string {
  const digest = createHash('sha256').update(context).digest('hex').slice(0, 8);
  const stateDir = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  return join(stateDir, 'sexton', `${context.replace(/[^\w-]+/g, '-').slice(-32)}-${digest}`);
}

/**
 * Refuses to create a store whose name looks like a typing mistake for an existing one beside it. The new store
 * would have none of that one's pauses and protections.
 */
export function refuseMisspeltStore(dir: string): void {
  const parent = dirname(dir);
  if (existsSync(dir) || !existsSync(parent)) return;
  const meant = readdirSync(parent).find(
    (name) => isSlipOf(basename(dir), name) && existsSync(join(parent, name, 'run.lock')),
  );
  if (meant !== undefined)
    throw new Problem(
      'input',
      `There is no store in ${dir}. Did you mean ${join(parent, meant)}? To start a new store, make its folder first.`,
    );
}
