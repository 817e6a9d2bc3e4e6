import {
  NAMESPACE_NAME,
  type ObjectPattern,
  Problem,
  type Protection,
  parseObjectPattern,
} from '@sexton/model';
import type { ProtectionFlags } from '../flags.ts';
import type { FindKind } from './kinds-in-flags.ts';

/** The kinds are not resolved yet. They are as the user typed them. */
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
  find: FindKind,
): Protection {
  const resolved = (flag: string, patterns: readonly ObjectPattern[]): ObjectPattern[] =>
    patterns.map((pattern) => ({ ...pattern, kind: pattern.kind && find(flag, pattern.kind) }));
  return {
    protect: resolved('--protect', protect),
    unprotect: resolved('--unprotect', unprotect),
    home,
    skipLists: skipLists.map((spelling) => (spelling === '*' ? '*' : find('--skip-lists', spelling))),
  };
}
