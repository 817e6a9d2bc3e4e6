import type { Appender } from '@sexton/engine';
import { type CoverageState, type Failure, type Kind, sameJson } from '@sexton/model';
import { coveragesOf, epochOf } from '@sexton/state';

export interface CoverageChange {
  readonly state: CoverageState;
  readonly failure?: Failure;
  readonly missingVerbs?: readonly string[];
  /** For `live`. A list is always news: whatever waited for a gap to be crossed can then go on. */
  readonly by?: 'list' | 'cursor';
}

/** Records a scope's state if it is news. A fault that repeats in other words is not. */
export function setCoverage(log: Appender, kind: Kind, namespace: string, change: CoverageChange): boolean {
  const { state, failure, missingVerbs = [] } = change;
  const known = coveragesOf(log.view, kind).find((row) => row.namespace === namespace);
  const before = known && [known.epoch, known.state, known.failure, known.missingVerbs];
  const isUnchanged = sameJson(before, [epochOf(log.view), state, failure?.reason ?? null, missingVerbs]);
  if (isUnchanged && change.by !== 'list') return false;
  log.add({
    type: 'coverage',
    kind,
    namespace,
    state,
    failure: failure ? { reason: failure.reason, message: failure.message } : null,
    missingVerbs: [...missingVerbs],
    resumed: change.by === 'cursor',
  });
  return true;
}

/** For a scope whose view is being renewed. One that is blind stays so until it is proven live. */
export function markSyncing(log: Appender, kind: Kind, namespace: string): void {
  const known = coveragesOf(log.view, kind).find((row) => row.namespace === namespace);
  if (known?.state !== 'blind') setCoverage(log, kind, namespace, { state: 'syncing' });
}
