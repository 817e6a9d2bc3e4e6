import { setFlagsFromString } from 'node:v8';
import type { Store } from '@sexton/engine';
import type { Problem } from '@sexton/model';
import { type OpenMode, type OpenOptions, openStoreAt } from '@sexton/store';
import type { StoreFlags } from '../flags.ts';
import { locateStore } from '../settings/store-location.ts';
import { printable } from '../text/printable.ts';
import { progressLine } from '../text/progress-line.ts';

/** Opens a store for a command. It shows progress on the terminal, and exits if the embedded engine dies. */
export function openStore(location: string, mode: OpenMode, options?: Partial<OpenOptions>): Promise<Store> {
  // V8 would optimise the embedded engine as it runs. For its SQL parser alone, that takes 600 MB on Node.js 24.
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  // On a large machine V8 lets the heap grow to four times the live data, as it does not know the Pod's limit.
  setFlagsFromString('--heap-growing-percent=60');
  return openStoreAt(location, mode, { onProgress: progressLine.show, onCrash: exitWith, ...options });
}

export async function withStore<T>(flags: StoreFlags, use: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(await locateStore(flags), 'existing');
  return use(store).finally(() => store.close());
}

/** Exits at once, since no outcome can be recorded without the store. */
function exitWith({ message }: Problem): never {
  process.stderr.write(`sexton: ${printable(message)}\n`);
  process.exit(1);
}
