import {
  NAMESPACE_NAME,
  type ObjectPattern,
  Problem,
  type Protection,
  parseObjectPattern,
  resolveKind,
  type Spellable,
} from '@sexton/core';
import type { ProtectionFlags } from '../flags.ts';

/** With the kinds as they were spelled. */
export function readProtection(
  { protect = [], unprotect = [], skipLists = [] }: ProtectionFlags,
  home: string | null = null,
): Protection {
  if (home !== null && !NAMESPACE_NAME.test(home))
    throw new Problem('input', `--own-namespace takes the name of a namespace, and "${home}" is not one.`);
  return {
    protect: protect.map(parseObjectPattern),
    unprotect: unprotect.map(parseObjectPattern),
    home,
    skipLists,
  };
}

export function resolveProtection(
  { protect, unprotect, home, skipLists }: Protection,
  catalog: readonly Spellable[],
  hint = '',
): Protection {
  const resolved = (flag: string, patterns: readonly ObjectPattern[]): ObjectPattern[] =>
    patterns.map((pattern) => ({
      ...pattern,
      kind: pattern.kind && kindInFlag(flag, pattern.kind, catalog, hint).kind,
    }));
  return {
    protect: resolved('--protect', protect),
    unprotect: resolved('--unprotect', unprotect),
    home,
    skipLists: skipLists.map((spelling) =>
      spelling === '*' ? '*' : kindInFlag('--skip-lists', spelling, catalog, hint).kind,
    ),
  };
}

export function kindInFlag<Known extends Spellable>(
  flag: string,
  spelling: string,
  catalog: readonly Known[],
  hint = '',
): Known {
  const resolved = resolveKind(spelling, catalog);
  if (resolved.type === 'found') return resolved.info;
  throw new Problem('input', `${flag}: ${resolved.message}${hint}`);
}
