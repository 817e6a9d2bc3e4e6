import type { LeaderRole } from '../log/entries.ts';
import type { RecordOf } from '../log/record.ts';
import type { Row } from '../tables/tables.ts';
import { rowOf, type Tables } from '../tables/view.ts';

export function foldElection(
  tables: Tables,
  { entry, position, at, process }: RecordOf<'leader-elected'>,
): void {
  const { role } = entry;
  const { settledBasis = 0, backlogged = false, passDifferences = 0 } = rowOf(tables, 'leaders', role) ?? {};
  tables.set('leaders', role, [
    {
      role,
      term: position,
      process,
      active: true,
      heartbeatAt: at,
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

export function foldHeartbeat(tables: Tables, { entry, at }: RecordOf<'heartbeat'>): void {
  updateLeader(tables, entry.role, { heartbeatAt: at });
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

function updateLeader(tables: Tables, role: LeaderRole, change: Partial<Row<'leaders'>>): void {
  const leader = rowOf(tables, 'leaders', role);
  if (leader) tables.set('leaders', role, [{ ...leader, ...change }]);
}
