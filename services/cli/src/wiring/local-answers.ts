import { type Answers, answersFrom, type Controls, controlsFrom } from '@sexton/audit';
import type { StoreFlags } from '../flags.ts';
import { progressLine } from '../text/progress-line.ts';
import { withStore } from './open-store.ts';
import { systemClock } from './runtime.ts';

export function withLocalAnswers<T>(
  flags: StoreFlags,
  ask: (answers: Answers & Controls) => Promise<T>,
): Promise<T> {
  return withStore(flags, (store) =>
    ask({
      ...answersFrom(store, systemClock, progressLine.show),
      ...controlsFrom(store, systemClock, 'store'),
    }),
  );
}
