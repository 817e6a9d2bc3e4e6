import { compareVersions, describeObject, type ObjectFacts } from '@sexton/model';
import { inThisEpoch, rowOf, type View } from '@sexton/state';
import type { Appender } from '../ports/store.ts';

/** A watch event may be older than anything in the log. */
export const NOT_A_READ = 0;

/**
 * Starts a new epoch if the cluster shows what only a restore of its storage can bring about.
 * `readBasis` is the head of the log when the consistent read that saw the object began.
 */
export function startEpochIfContradicted(log: Appender, seen: ObjectFacts, readBasis: number): boolean {
  const contradiction = findContradiction(log.view, seen, readBasis);
  if (contradiction) log.add({ type: 'epoch-started', detail: `${describeObject(seen)} ${contradiction}.` });
  return contradiction !== null;
}

function findContradiction(view: View, seen: ObjectFacts, readBasis: number): string | null {
  const known = inThisEpoch(view, rowOf(view, 'objects', seen.uid));
  // A second group that serves the same uid may be a cache of the first, and lag behind it.
  if (known?.kind !== seen.kind) return null;
  if (known.gonePosition !== null) {
    return known.gonePosition <= readBasis
      ? `exists, though record ${known.gonePosition} shows its end`
      : null;
  }
  const order = compareVersions(seen.resourceVersion, known.resourceVersion);
  if (order === 'older') {
    const wentBack = `went back from version ${known.resourceVersion} to ${seen.resourceVersion}`;
    return known.position <= readBasis ? wentBack : null;
  }
  if (!known.terminating || seen.terminating) return null;
  // Nothing takes a deletion back. At the version that Sexton deleted, only a later read can tell.
  const deletedAt = rowOf(view, 'deletions', seen.uid)?.position ?? Number.POSITIVE_INFINITY;
  return order === 'newer' || deletedAt <= readBasis
    ? 'is intact, though its deletion had been accepted'
    : null;
}
