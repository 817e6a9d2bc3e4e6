import { controlsFrom } from '@sexton/controls';
import { systemClock } from '@sexton/host';
import { type Operations, queriesOn } from '@sexton/protocol';
import type { StoreFlags } from '../flags.ts';
import { progressLine } from '../text/progress-line.ts';
import { withStore } from './open-store.ts';

export function withLocalAnswers<T>(flags: StoreFlags, ask: (queries: Operations) => Promise<T>): Promise<T> {
  return withStore(flags, (store) =>
    ask({
      ...queriesOn(store, systemClock, progressLine.show),
      ...controlsFrom(store, systemClock, 'store'),
    }),
  );
}
