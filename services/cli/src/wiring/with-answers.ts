import { type Answers, answersFrom, type Controls, controlsFrom } from '@sexton/audit';
import { Problem } from '@sexton/core';
import type { SourceFlags } from '../flags.ts';
import { remoteAnswers } from './remote-answers.ts';
import { systemClock } from './runtime.ts';

/** Asks whichever the flags name: a running Sexton, or a store. */
export async function withAnswers<T>(
  flags: Omit<SourceFlags, 'output'>,
  ask: (answers: Answers & Controls) => Promise<T>,
): Promise<T> {
  if (flags.server !== undefined) {
    if (flags.store !== undefined) throw new Problem('input', 'Give --server or --store, not both.');
    return ask(remoteAnswers(flags.server, flags.token));
  }
  const { withStore } = await import('./open-store.ts');
  return withStore(flags, (store) =>
    ask({ ...answersFrom(store, systemClock), ...controlsFrom(store, systemClock, 'store') }),
  );
}
