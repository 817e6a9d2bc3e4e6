import { systemClock } from '@sexton/host';
import { type Operations, operationsOn } from '@sexton/protocol';
import type { StoreFlags } from '../flags.ts';
import { progressLine } from '../text/progress-line.ts';
import { withStore } from './open-store.ts';

export function withLocalOperations<T>(
  flags: StoreFlags,
  ask: (queries: Operations) => Promise<T>,
): Promise<T> {
  return withStore(flags, (store) => ask(operationsOn(store, systemClock, 'store', progressLine.show)));
}
