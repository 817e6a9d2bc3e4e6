import { type Answers, answersFrom, type Controls, controlsFrom } from '@sexton/audit';
import type { StoreFlags } from '../flags.ts';
import { withStore } from './open-store.ts';
import { systemClock } from './runtime.ts';

export function withLocalAnswers<T>(
  flags: StoreFlags,
  ask: (answers: Answers & Controls) => Promise<T>,
): Promise<T> {
  return withStore(flags, (store) =>
    ask({ ...answersFrom(store, systemClock), ...controlsFrom(store, systemClock, 'store') }),
  );
}
