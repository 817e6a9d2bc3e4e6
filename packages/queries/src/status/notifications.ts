import type { Snapshot } from '@sexton/engine';
import type { StatusProblem } from './report.ts';

/** One failure is often only a request to wait. */
const MIN_FAILURES = 2;

export async function notificationProblems(snapshot: Snapshot): Promise<StatusProblem[]> {
  const failing = await snapshot.select('outbox', { where: { failures: { atLeast: MIN_FAILURES } } });
  const owed = failing.length > 0 ? await snapshot.tally('outbox', ['receiver']) : [];
  return failing.map(({ receiver, at, failure }) => ({
    code: 'notifications-failing',
    message: `The receiver of --notify-${receiver} has accepted nothing since ${at}, and is owed ${owed.find((each) => each.receiver === receiver)?.count} in all. ${failure}`,
    next: 'Correct the receiver or its URL. No message is lost, and cleanup goes on.',
  }));
}
