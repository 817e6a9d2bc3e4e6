import { IdleBackoff, type PlannerContext, type Receiver, TaskGroup, Wakeup } from '@sexton/engine';
import {
  backoffMs,
  digestOf,
  type EntryOf,
  elapsedMs,
  type Failure,
  plus,
  WORKER_BACKOFF,
} from '@sexton/model';
import type { Row } from '@sexton/state';
import { Composer } from './composer.ts';
import { DELETIONS, expiringWithin, TROUBLES } from './subjects.ts';

const POLL_MS = 1000;
const IDLE_MS = 60_000;

export interface NotifySettings {
  readonly receivers: readonly Receiver[];
  readonly tellsOfDeletions?: boolean;
  /** How long before an expiry to tell of it. */
  readonly expiryNoticeMs?: number | undefined;
}

/**
 * Records each message that is due, and sends it from the log until its receiver accepts it. It runs in the
 * planner's term, and shares no rate limit, queue or lock with cleanup, so a dead receiver cannot slow that.
 */
export async function runNotifier(
  context: PlannerContext,
  settings: NotifySettings,
  stop: AbortSignal,
): Promise<void> {
  const { store, term, clock } = context;
  const { receivers, tellsOfDeletions, expiryNoticeMs } = settings;
  const names = receivers.map(({ name }) => name);
  await dropUndeliverable(context, names);
  if (receivers.length === 0) return;

  const subjects = [
    ...TROUBLES,
    tellsOfDeletions && DELETIONS,
    expiryNoticeMs && expiringWithin(expiryNoticeMs),
  ];
  const composer = new Composer(
    subjects.flatMap((each) => each || []),
    names,
  );
  const [tasks, idleBackoff] = [new TaskGroup(stop), new IdleBackoff(clock)];
  const wakeups = receivers.map((receiver) => {
    const wakeup = new Wakeup(clock);
    tasks.spawn((signal) => deliver(context, receiver, wakeup, signal));
    return wakeup;
  });
  tasks.spawn(async (signal) => {
    for (; !signal.aborted; await clock.sleep(POLL_MS, signal)) {
      if (!idleBackoff.isPollDue()) continue;
      const due = await store.read((snapshot) => composer.due(snapshot, clock.now()));
      if (!composer.isWaiting) idleBackoff.foundNothing();
      if (due.length === 0) continue;
      await term.append((log) => due.map((entry) => log.add(entry)));
      for (const wakeup of wakeups) wakeup.notify();
    }
  });
  await tasks.join().finally(store.onAppend(idleBackoff.reset));
}

/** Sends one receiver's messages in order. */
async function deliver(
  context: PlannerContext,
  receiver: Receiver,
  wakeup: Wakeup,
  signal: AbortSignal,
): Promise<void> {
  const { store, term, clock, random, logger, cluster } = context;
  const query = { where: { receiver: receiver.name }, orderBy: 'position', limit: 1 } as const;
  while (!signal.aborted) {
    const [owed] = await store.read((snapshot) => snapshot.select('outbox', query));
    const waitMs = owed ? elapsedMs(clock.now(), owed.retryAt ?? owed.at) : IDLE_MS;
    if (!owed || (owed.retryAt && waitMs > 0)) {
      await wakeup.wait(waitMs, signal);
      continue;
    }
    const { position, at, message, failures } = owed;
    const id = `msg_${digestOf(`${cluster.authority}/${position}/${at}`)}`;
    const failure = await receiver.send({ id, at, cluster: cluster.server, message }, signal);
    if (failure && signal.aborted) return;
    if (failure)
      logger.warn(
        { receiver: receiver.name, cause: failure.message },
        'A notification failed, and will be sent again.',
      );
    const retryMs = backoffMs(WORKER_BACKOFF, failures + 1, random(), failure?.retryAfterMs);
    await term.append((log) =>
      log.add(toDelivery(owed, failure ? 'failed' : 'delivered', failure, failure && plus(log.now, retryMs))),
    );
  }
}

async function dropUndeliverable(
  { store, term }: PlannerContext,
  receivers: readonly string[],
): Promise<void> {
  const owed = await store.read((snapshot) => snapshot.select('outbox'));
  const lost = owed.filter(({ receiver }) => !receivers.includes(receiver));
  if (lost.length > 0) await term.append((log) => lost.map((row) => log.add(toDelivery(row, 'dropped'))));
}

function toDelivery(
  { position, receiver }: Row<'outbox'>,
  result: 'delivered' | 'failed' | 'dropped',
  failure: Failure | null = null,
  retryAt: string | null = null,
): EntryOf<'delivery'> {
  const recorded = failure && { reason: failure.reason, message: failure.message };
  return { type: 'delivery', notification: position, receiver, result, failure: recorded, retryAt };
}
