import type { Snapshot } from '@sexton/engine';
import { elapsedMs } from '@sexton/model';
import type { Row } from '@sexton/state';
import type { LogStatus } from '../log-status.ts';
import type { StatusProblem } from './report.ts';

/** A refusal is a problem at once. Anything else may be a blip. */
const MAX_UNREADABLE_MS = 60_000;

/** For each kind whose triggers cannot be confirmed gone, the read that has been failing longest. */
export async function failingReads(snapshot: Snapshot, { now }: LogStatus): Promise<Row<'reads'>[]> {
  const held = { needsRead: true, action: 'hold' };
  const reads: Row<'reads'>[] = [];
  for (const { triggerKind } of await snapshot.tally('verdicts', ['triggerKind'], held)) {
    const [oldest] = await snapshot.select('verdicts', {
      where: { ...held, triggerKind },
      orderBy: 'decision',
      limit: 1,
    });
    const [read] = await snapshot.select('reads', {
      where: { address: oldest?.triggerAddress ?? '', result: 'failed' },
    });
    if (oldest && read && (read.failure === 'forbidden' || elapsedMs(oldest.at, now) > MAX_UNREADABLE_MS))
      reads.push(read);
  }
  return reads;
}

export function readProblem({ kind, failure, message }: Row<'reads'>): StatusProblem {
  const isRefused = failure === 'forbidden';
  return {
    code: 'triggers-unreadable',
    message:
      `Sexton ${isRefused ? 'may not get' : 'cannot read'} ${kind}, so it holds the downstreams of those that are gone. ${isRefused ? '' : message}`.trim(),
    next: isRefused ? 'Apply the RBAC below.' : "Check the API server's logs. Sexton keeps trying.",
  };
}
