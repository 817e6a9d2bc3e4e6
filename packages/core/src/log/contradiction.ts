import { describeObject, type Target } from '../objects/identity.ts';
import { compareVersions } from '../objects/resource-version.ts';
import type { Appender } from '../ports/store.ts';
import { inThisEpoch, rowOf } from '../tables/view.ts';

/**
 * Starts a new epoch if a consistent read shows what, by the log, was already past when the read
 * began: a deleted uid, or an older version. Only a restore of the cluster's storage does that.
 */
export function startEpochIfContradicted(log: Appender, seen: Target, readBasis: number): boolean {
  const known = inThisEpoch(log.view, rowOf(log.view, 'objects', seen.uid));
  // A second group that serves the same uid may be a cache of the first, and lag behind it.
  if (known?.kind !== seen.kind) return false;
  const name = describeObject(seen);
  if (known.gonePosition !== null && known.gonePosition <= readBasis) {
    log.add({
      type: 'epoch-started',
      detail: `${name} exists, though record ${known.gonePosition} shows its end.`,
    });
    return true;
  }
  if (
    known.position <= readBasis &&
    compareVersions(seen.resourceVersion, known.resourceVersion) === 'older'
  ) {
    const detail = `${name} went back from version ${known.resourceVersion} to ${seen.resourceVersion}.`;
    log.add({ type: 'epoch-started', detail });
    return true;
  }
  return false;
}
