import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Problem } from '@sexton/model';
import { isPostgresUrl, parseStoreLocation } from '@sexton/store';
import type { StoreFlags } from '../flags.ts';
import { readAuthority } from '../input/read-flag-file.ts';

/** What `--store` names, or else the folder for the kubeconfig's context. */
export async function locateStore(flags: StoreFlags): Promise<string> {
  if (flags.store !== undefined)
    return isPostgresUrl(flags.store)
      ? withAuthority(flags.store, flags.storeCa)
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
 * The last of a URL's parameters counts, so these override its own. Only `verify-ca` stands: it is how
 * one reaches a server whose certificate does not bear the name that it goes by.
 */
function withAuthority(url: string, caFile: string | undefined): string {
  if (caFile === undefined) return url;
  readAuthority('--store-ca', caFile);
  const mode = /[?&]sslmode=verify-ca(&|$)/.test(url) ? 'verify-ca' : 'verify-full';
  return `${url}${url.includes('?') ? '&' : '?'}sslmode=${mode}&sslrootcert=${encodeURIComponent(caFile)}`;
}

/** A context's name can hold anything, as an ARN does. The digest keeps look-alikes apart. */
function defaultStoreDir(context: string): string {
  const digest = createHash('sha256').update(context).digest('hex').slice(0, 8);
  const stateDir = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  return join(stateDir, 'sexton', `${context.replace(/[^\w-]+/g, '-').slice(-32)}-${digest}`);
}
