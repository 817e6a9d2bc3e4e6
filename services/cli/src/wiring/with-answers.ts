import type { Answers, Controls } from '@sexton/audit';
import { Problem } from '@sexton/core';
import type { SourceFlags } from '../flags.ts';
import { remoteAnswers } from './remote-answers.ts';

/** Asks whichever the flags name: a running Sexton, or a store. */
export async function withAnswers<T>(
  flags: Omit<SourceFlags, 'output'>,
  ask: (answers: Answers & Controls) => Promise<T>,
): Promise<T> {
  if (flags.server !== undefined) {
    if (flags.store !== undefined) throw new Problem('input', 'Give --server or --store, not both.');
    return ask(remoteAnswers(flags.server, flags.token));
  }
  return (await import('./local-answers.ts')).withLocalAnswers(flags, ask);
}
