import { shellWord } from '@sexton/queries/shell-word';
import { isPostgresUrl } from '@sexton/store';
import type { Preparation } from '@sexton/teardown';
import type { TeardownFlags } from '../flags.ts';

/** The command that undoes a teardown. It repeats the flags that chose the cluster and the store. A store's URL is left to the user, as it may have a password. */
export function undoCommand(flags: TeardownFlags, position: number, { probeResults }: Preparation): string {
  const { kubeconfig, context, store } = flags;
  const isSealed = [...probeResults.values()].some(
    (each) => each.type === 'present' && each.observation.sealed,
  );
  const options = {
    kubeconfig,
    context,
    store: store && isPostgresUrl(store) ? 'URL' : store,
    identity: isSealed && 'FILE',
  };
  const given = Object.entries(options).flatMap(([name, value]) =>
    value ? `--${name} ${shellWord(value)}` : [],
  );
  return ['sexton restore --teardown', position, ...given, '--apply'].join(' ');
}
