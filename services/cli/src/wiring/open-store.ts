import type { Store } from '@sexton/engine';
import type { Problem } from '@sexton/model';
import { type OpenMode, type OpenOptions, openStoreAt } from '@sexton/store';
import type { StoreFlags } from '../flags.ts';
import { locateStore } from '../settings/store-location.ts';
import { printable } from '../text/printable.ts';
import { progressLine } from '../text/progress-line.ts';
import { tuneV8 } from './tune-v8.ts';

/** Opens a store for a command. It shows progress on the terminal, and exits if the embedded engine dies. */
export function openStore(location: string, mode: OpenMode, options?: Partial<OpenOptions>): Promise<Store> {
  tuneV8();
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
