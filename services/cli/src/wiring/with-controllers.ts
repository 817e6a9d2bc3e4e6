import type { ControllerCode, Store } from '@sexton/engine';
import { loadControllers } from '@sexton/loader';
import { Problem } from '@sexton/model';
import type { SourceFlags } from '../flags.ts';
import { withStore } from './open-store.ts';

/** For a query that runs a user's code. That is done in the user's own process, and never by a server. */
export async function withControllers<T>(
  flags: SourceFlags,
  files: readonly string[],
  ask: (store: Store, code: readonly ControllerCode[]) => Promise<T>,
): Promise<T> {
  if (flags.server !== undefined)
    throw new Problem(
      'input',
      'A server runs no code that it is sent. Run "sexton export log.sexton --server …", and then give --store log.sexton.',
    );
  const code = await loadControllers(files);
  return withStore(flags, (store) => ask(store, code));
}
