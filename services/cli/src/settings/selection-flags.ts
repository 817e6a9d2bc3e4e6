import { ALWAYS_WATCHED, type Kind, NAMESPACE_NAME, Problem, type Selection } from '@sexton/model';
import type { SelectionFlags } from '../flags.ts';
import type { FindKind } from './kinds-in-flags.ts';

/** The kinds are not resolved yet. They are as the user typed them. */
export function readSelection({ watch, ignore = [], namespaces = [] }: SelectionFlags): Selection {
  const odd = namespaces.find((name) => !NAMESPACE_NAME.test(name));
  if (odd)
    throw new Problem(
      'input',
      `--namespaces takes exact names, and "${odd}" is not the name of a namespace.`,
    );
  return { watch: watch ?? null, ignore, namespaces: [...new Set(namespaces)].sort() };
}

export function resolveSelection(spelled: Selection, find: FindKind): Selection {
  const resolved = (flag: string, spellings: readonly string[]): Kind[] =>
    [...new Set(spellings.map((spelling) => find(flag, spelling)))].sort();
  const watch = spelled.watch && resolved('--watch', spelled.watch);
  const ignore = resolved('--ignore', spelled.ignore);
  for (const kind of ignore) {
    if (ALWAYS_WATCHED.includes(kind))
      throw new Problem('input', `--ignore: Sexton cannot do without ${kind}.`);
    if (watch?.includes(kind)) throw new Problem('input', `${kind} is in both --watch and --ignore.`);
  }
  return { watch, ignore, namespaces: spelled.namespaces };
}
