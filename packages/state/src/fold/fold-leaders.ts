import { elapsedMs, type LeaderRole, MAX_HEARTBEAT_AGE_MS, type RecordOf } from '@sexton/model';
import type { Row } from '../tables/tables.ts';
import { rowOf, type Tables } from '../tables/view.ts';
import { closeGap } from './fold-gaps.ts';

export function foldElection(tables: Tables, record: RecordOf<'leader-elected'>): void {
  const { entry, position, at, process } = record;
  const { role } = entry;
  noteSilence(tables, record, 0);
  const { settledBasis = 0, backlogged = false, passDifferences = 0 } = rowOf(tables, 'leaders', role) ?? {};
  tables.set('leaders', role, [
    {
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
    },
  ]);
}

export function foldResignation(tables: Tables, { entry, at }: RecordOf<'leader-resigned'>): void {
  updateLeader(tables, entry.role, { active: false, heartbeatAt: at });
}

export function foldLoss(tables: Tables, { entry }: RecordOf<'leader-lost'>): void {
  updateLeader(tables, entry.role, { active: false });
}

export function foldHeartbeat(tables: Tables, record: RecordOf<'heartbeat'>): void {
  noteSilence(tables, record, MAX_HEARTBEAT_AGE_MS);
  const { at, entry } = record;
  const { role, currentAt, laggard, stalled } = entry;
  updateLeader(tables, role, { heartbeatAt: at, currentAt, laggard, ...(stalled && { steadySince: at }) });
}

/** The last heartbeat spoke only for the kinds that were live then. */
export function withdrawCurrentView(tables: Tables): void {
  if (rowOf(tables, 'leaders', 'watcher')?.currentAt) updateLeader(tables, 'watcher', { currentAt: null });
}

export function foldStep(tables: Tables, { entry, at }: RecordOf<'step'>): void {
  updateLeader(tables, 'planner', {
    heartbeatAt: at,
    backlogged: !entry.settled,
    ...(entry.settled && { settledBasis: entry.basis }),
  });
}

export function foldPass(tables: Tables, { entry, at }: RecordOf<'pass'>): void {
  updateLeader(tables, 'planner', { passAt: at, passDifferences: entry.differences });
}

/** All that the log knows of a watcher's end is when it was last heard from. */
function noteSilence(
  tables: Tables,
  record: RecordOf<'leader-elected' | 'heartbeat'>,
  usualMs: number,
): void {
  const since = record.entry.role === 'watcher' && rowOf(tables, 'leaders', 'watcher')?.heartbeatAt;
  if (since && elapsedMs(since, record.at) > usualMs)
    closeGap(tables, record, { code: 'not-recording', kind: null, since });
}

function updateLeader(tables: Tables, role: LeaderRole, change: Partial<Row<'leaders'>>): void {
  const leader = rowOf(tables, 'leaders', role);
  if (leader) tables.set('leaders', role, [{ ...leader, ...change }]);
}
