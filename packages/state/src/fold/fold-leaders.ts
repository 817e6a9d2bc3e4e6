import { elapsedMs, MAX_HEARTBEAT_AGE_MS, type RecordOf } from '@sexton/model';
import { putRow, rowOf, type Tables, updateRow } from '../tables/view.ts';
import { closeGap } from './fold-gaps.ts';

export function foldElection(tables: Tables, record: RecordOf<'leader-elected'>): void {
  const { entry, position, at, process } = record;
  const { role } = entry;
  noteMissedHeartbeats(tables, record, 0);
  const { settledBasis = 0, backlogged = false, passDifferences = 0 } = rowOf(tables, 'leaders', role) ?? {};
  putRow(tables, 'leaders', {
    role,
    term: position,
    process,
    active: true,
    heartbeatAt: at,
    currentAt: null,
    laggard: null,
    steadySince: at,
    settledBasis,
    backlogged,
    passAt: at,
    passDifferences,
  });
}

export function foldHeartbeat(tables: Tables, record: RecordOf<'heartbeat'>): void {
  noteMissedHeartbeats(tables, record, MAX_HEARTBEAT_AGE_MS);
  const { at, entry } = record;
  const { role, currentAt, laggard, stalled } = entry;
  const change = { heartbeatAt: at, currentAt, laggard, ...(stalled && { steadySince: at }) };
  updateRow(tables, 'leaders', role, change);
}

/** The last heartbeat covered only the kinds that were live then. */
export function withdrawCurrentView(tables: Tables): void {
  if (rowOf(tables, 'leaders', 'watcher')?.currentAt)
    updateRow(tables, 'leaders', 'watcher', { currentAt: null });
}

export function foldStep(tables: Tables, { entry, at }: RecordOf<'step'>): void {
  updateRow(tables, 'leaders', 'planner', {
    heartbeatAt: at,
    backlogged: !entry.settled,
    ...(entry.settled && { settledBasis: entry.basis }),
  });
}

/** The log cannot tell when a watcher stopped, so the gap starts at its last heartbeat. */
function noteMissedHeartbeats(
  tables: Tables,
  record: RecordOf<'leader-elected' | 'heartbeat'>,
  usualMs: number,
): void {
  const since = record.entry.role === 'watcher' && rowOf(tables, 'leaders', 'watcher')?.heartbeatAt;
  if (since && elapsedMs(since, record.at) > usualMs)
    closeGap(tables, record, { code: 'not-recording', kind: null, since });
}
