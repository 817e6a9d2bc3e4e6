import { isWorthListing, type Kind, memoizedFor, sortedBy } from '@sexton/model';
import { coverageOf, epochOf, type Row, type View, WHOLE } from '@sexton/state';

/** A kind that can have objects in some scope, and whose watch does not prove that the log has them all. */
export interface UnprovenKind {
  readonly kind: Kind;
  readonly coverage: Row<'coverage'> | undefined;
}

interface Known {
  readonly kinds: readonly Row<'kinds'>[];
  readonly epoch: number;
  readonly skipLists: string;
  readonly byNamespace: Map<string, readonly UnprovenKind[]>;
}

const MAX_NAMESPACES = 1000;

const slotFor = memoizedFor((_coverage: readonly Row<'coverage'>[]): { known?: Known } => ({}));

/**
 * Those of a namespace, or of the cluster if that is empty, in order of name. The answer is the same
 * for every object of a wave, so it is worked out again only when discovery or coverage has changed.
 */
export function unprovenKinds(
  view: View,
  namespace: string,
  skipLists: readonly string[],
): readonly UnprovenKind[] {
  const [kinds, coverage, epoch] = [view.rows('kinds', WHOLE), view.rows('coverage', WHOLE), epochOf(view)];
  const slot = slotFor(coverage);
  const skipped = skipLists.join();
  if (slot.known?.kinds !== kinds || slot.known.epoch !== epoch || slot.known.skipLists !== skipped)
    slot.known = { kinds, epoch, skipLists: skipped, byNamespace: new Map() };
  const { byNamespace } = slot.known;
  const found = byNamespace.get(namespace) ?? findUnproven(view, namespace, skipLists);
  if (byNamespace.size >= MAX_NAMESPACES) byNamespace.clear();
  byNamespace.set(namespace, found);
  return found;
}

function findUnproven(view: View, namespace: string, skipLists: readonly string[]): UnprovenKind[] {
  const unproven = view.rows('kinds', WHOLE).flatMap((info) => {
    const { kind, served, namespaced } = info;
    if (!served || (namespace !== '' && !namespaced) || !isWorthListing(info, skipLists)) return [];
    const coverage = coverageOf(view, { kind, namespace });
    return coverage?.state === 'live' && !coverage.resumed ? [] : { kind, coverage };
  });
  return sortedBy(unproven, ({ kind }) => kind);
}
