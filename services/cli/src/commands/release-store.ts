import type { Store } from '@sexton/engine';
import { Problem } from '@sexton/model';
import { NoStore } from '@sexton/store';
import type { StoreFlags } from '../flags.ts';
import { locateStore } from '../settings/store-location.ts';
import { openStore } from '../wiring/open-store.ts';

/**
 * The store that takes the record of a release, or why there is none. One that cannot be used is an
 * error, unless the caller has agreed to do without. With no --store, there may never have been one.
 */
export async function storeForRelease(
  flags: StoreFlags & { readonly allowUnrecorded?: boolean },
): Promise<Store | Problem> {
  try {
    return await openWritable(await locateStore(flags));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (flags.allowUnrecorded || (flags.store === undefined && error instanceof NoStore)) return error;
    throw new Problem(
      error.kind,
      `${error.message} No finalizer was taken off. If the store is lost, add --allow-unrecorded.`,
    );
  }
}

async function openWritable(location: string): Promise<Store> {
  const store = await openStore(location, 'existing');
  try {
    if (store.exportedAt)
      throw new Problem('input', `${location} is an exported file, which takes no records.`);
    const fault = await store.writeFault();
    if (fault) throw new Problem('unavailable', fault);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
