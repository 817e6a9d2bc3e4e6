import type { Appender } from '@sexton/engine';
import { type CoverageState, type Failure, type Kind, sameJson } from '@sexton/model';
import { coveragesOf, epochOf } from '@sexton/state';

export interface CoverageChange {
  readonly state: CoverageState;
  readonly failure?: Failure;
  readonly missingVerbs?: readonly string[];
  /** How a scope became live. A list is always recorded, because decisions may be waiting for one. */
  readonly by?: 'list' | 'cursor';
}

/** Records a scope's state if it has changed. The same failure with a different message is not a change. */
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

/** Marks a scope as syncing. A blind scope stays blind until it is live again. */
export function markSyncing(log: Appender, kind: Kind, namespace: string): void {
  const known = coveragesOf(log.view, kind).find((row) => row.namespace === namespace);
  if (known?.state !== 'blind') setCoverage(log, kind, namespace, { state: 'syncing' });
}
