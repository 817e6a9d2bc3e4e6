import {
  isBuiltInGroup,
  isMistypedKind,
  isWatchable,
  type Kind,
  type KindInfo,
  Problem,
  resolveKind,
  type Spellable,
  splitKind,
} from '@sexton/model';

/** Resolves the kind that a flag names, or throws. */
export type FindKind = (flag: string, spelling: string) => Kind;

const NEEDS_WATCH = ['--watch', '--ignore', '--redact'];
/** A typing mistake in one of these would let an object be deleted, or a secret be stored. */
const SAFEGUARDS = ['--protect', '--redact'];
const SPELLING = /^[a-z][a-z0-9-]*(\.[a-z0-9-]+)*$/i;

export function kindInFlag<Known extends Spellable>(
  flag: string,
  spelling: string,
  catalog: readonly Known[],
): Known {
  const resolved = resolveKind(spelling, catalog);
  if (resolved.type === 'found') return resolved.info;
  throw new Problem('input', `${flag}: ${resolved.message}`);
}

/** For a command that runs once. Every kind must exist now. */
export function strictKindFinder(catalog: readonly (Spellable | KindInfo)[]): FindKind {
  return (flag, spelling) => {
    const info = kindInFlag(flag, spelling, catalog);
    if (NEEDS_WATCH.includes(flag) && 'verbs' in info && !isWatchable(info))
      throw new Problem('input', `${flag}: The API server cannot list and watch ${info.kind}.`);
    return info.kind;
  };
}

/**
 * For `run`, which must start even if a kind has been uninstalled. An unknown name is passed on for the watcher to
 * resolve when the kind appears, unless it looks like a typing mistake.
 */
export function lenientKindFinder(
  served: readonly KindInfo[],
  remembered: readonly KindInfo[],
  onAwaited: (flag: string, spelling: string) => void,
): FindKind {
  return (flag, spelling) => {
    const catalog = [served, remembered].find((each) => resolveKind(spelling, each).type !== 'unknown');
    if (catalog) return strictKindFinder(catalog)(flag, spelling);
    const typed = spelling.trim();
    const unknown = resolveKind(typed, served);
    const refuse = (advice = ''): never => {
      throw new Problem('input', `${flag}: ${'message' in unknown ? unknown.message : ''}${advice}`);
    };
    if (!SPELLING.test(typed) || isMistypedKind(typed, served) || isMistypedKind(typed, remembered)) refuse();
    const { group } = splitKind(typed.toLowerCase());
    const hasGroup = group.includes('.') || (group !== '' && isBuiltInGroup(group));
    if (!hasGroup && (group !== '' || SAFEGUARDS.includes(flag)))
      refuse(
        ' For a kind that is not installed at present, write its whole group too, as in Certificate.cert-manager.io.',
      );
    onAwaited(flag, typed);
    return typed;
  };
}
