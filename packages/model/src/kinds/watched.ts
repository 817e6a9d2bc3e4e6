import {
  CRD,
  EPHEMERAL_KINDS,
  isWatchable,
  type Kind,
  type KindInfo,
  NAMESPACE,
  PROJECT,
  RULE_KINDS,
} from './kind.ts';

/** Sexton cannot tell what is in view, or what its rules are, without these. */
export const ALWAYS_WATCHED: readonly Kind[] = [NAMESPACE, CRD, ...RULE_KINDS];

/** What the operator has chosen to record. */
export interface Selection {
  /** Null for every kind that can be listed and watched. */
  readonly watch: readonly Kind[] | null;
  /** Left out of every kind. */
  readonly ignore: readonly Kind[];
  /** Empty for the whole cluster. */
  readonly namespaces: readonly string[];
}

/** `needed` are the kinds that the rules call for, which are watched whatever was chosen. */
export function isWatched(
  info: KindInfo,
  { watch, ignore, namespaces }: Selection,
  needed: readonly Kind[],
): boolean {
  const { kind, namespaced } = info;
  // A uid keeps the kind under which it is first seen, and a Namespace that passed for a Project would lose its guards.
  if (kind === PROJECT) return false;
  const isChosen =
    watch?.includes(kind) ??
    (!ignore.includes(kind) && !EPHEMERAL_KINDS.includes(kind) && (namespaced || namespaces.length === 0));
  return isWatchable(info) && (isChosen || ALWAYS_WATCHED.includes(kind) || needed.includes(kind));
}

export function howToWatch(kind: Kind, ignore: readonly Kind[] = []): string {
  if (kind === PROJECT) return 'Name the Namespace in place of its Project.';
  return ignore.includes(kind) ? `Take ${kind} out of --ignore.` : `Add ${kind} to --watch.`;
}

/** The garbage collector deals only in what it can watch and delete. */
export function isWorthListing(info: KindInfo, skipLists: readonly string[]): boolean {
  const isSkipped =
    EPHEMERAL_KINDS.includes(info.kind) || skipLists.includes(info.kind) || skipLists.includes('*');
  return isWatchable(info) && info.verbs.includes('delete') && !isSkipped;
}
