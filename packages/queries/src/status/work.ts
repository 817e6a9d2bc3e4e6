import { gateOfDeletion } from '@sexton/controllers';
import { recordsOfType, type Snapshot } from '@sexton/engine';
import { type ClosedGate, opensWithRead } from '@sexton/guards';
import {
  type ControllerName,
  compact,
  describeObject,
  elapsedMs,
  formatDuration,
  type Instant,
  plus,
} from '@sexton/model';
import type { Row } from '@sexton/state';
import type { StatusProblem } from './report.ts';

/** A backlog is fine for as long as it moves. */
export const MAX_IDLE_MS = 20_000;
export const MAX_FAILING_MS = 300_000;
const ATTEMPTS_READ = 500;

export async function waitingWork(
  snapshot: Snapshot,
  now: Instant,
): Promise<{ count: number; oldest: Row<'deletions'> | undefined }> {
  const where = { owedAt: { atMost: now } };
  const [oldest] = await snapshot.select('deletions', { where, orderBy: 'owedAt', limit: 1 });
  const counts = await snapshot.tally('deletions', ['state'], where);
  return { count: counts.reduce((sum, { count }) => sum + count, 0), oldest };
}

export async function workProblems(
  snapshot: Snapshot,
  now: Instant,
  oldest: Row<'deletions'> | undefined,
): Promise<StatusProblem[]> {
  const waitedMs = elapsedMs(oldest?.owedAt ?? now, now);
  const isStalled = oldest && waitedMs > MAX_IDLE_MS && !(await isAttempting(snapshot, 'cleanup', now));
  const gate = isStalled ? await snapshot.evaluate((view) => gateOfDeletion(view, oldest, now)) : null;
  const where = { state: 'failing', at: { below: plus(now, -MAX_FAILING_MS) } };
  const [failing] = await snapshot.select('deletions', { where, orderBy: 'position', limit: 1 });
  return compact([
    isStalled && stalled(`Deleting ${describeObject(oldest)}`, waitedMs, gate),
    failing && {
      code: 'deletes-failing',
      message: `Deleting ${describeObject(failing)} has failed for ${formatDuration(elapsedMs(failing.at, now))}. ${failing.detail}`,
      next: 'Run "sexton deletions --state failing", and lift the cause. Sexton keeps trying.',
    },
  ]);
}

/** Whether a controller's backlog moves. */
export async function isAttempting(
  snapshot: Snapshot,
  controller: ControllerName,
  now: Instant,
): Promise<boolean> {
  const attempts = await recordsOfType(snapshot, 'attempt', { descending: true, limit: ATTEMPTS_READ });
  return attempts.some(
    ({ entry, at }) => entry.controller === controller && elapsedMs(at, now) <= MAX_IDLE_MS,
  );
}

export function stalled(work: string, waitedMs: number, gate: ClosedGate | null | undefined): StatusProblem {
  const message = `${work} has been due for ${formatDuration(waitedMs)}, and nothing is being attempted.`;
  const code = 'work-stalled';
  return gate && !opensWithRead(gate)
    ? { code, message: `${message} ${gate.detail}`, next: 'Resolve the other problems first.' }
    : {
        code,
        message,
        next: 'Check that a worker is running, and that it and the planner reach the same Redis.',
      };
}
