import { Problem } from '@sexton/model';
import type { Operations } from '@sexton/protocol';
import { apiClient } from '../client/api-client.ts';
import type { SourceFlags } from '../flags.ts';

/** Runs queries on the server or the store that the flags name. */
export async function withQueries<T>(
  flags: Omit<SourceFlags, 'output'>,
  ask: (queries: Operations) => Promise<T>,
): Promise<T> {
  if (flags.server !== undefined) {
    if (flags.store !== undefined) throw new Problem('input', 'Give --server or --store, not both.');
    return ask(apiClient(flags.server, flags.token));
  }
  return (await import('./local-operations.ts')).withLocalOperations(flags, ask);
}
