import { elapsedMs, type Instant, MAX_ATTEMPT_AGE_MS, SEND_WITHIN_MS } from '@sexton/model';
import { openAttemptFor, type Row } from '@sexton/state';
import type { Clock } from '../ports/runtime.ts';
import type { Lease, Snapshot, Store, StoreReader } from '../ports/store.ts';
import { isOutage, presenceOf } from '../runtime/leader-election.ts';
import { TaskGroup } from '../runtime/task-group.ts';

const MAX_OPEN_ATTEMPTS = 2000;
const PRESENCE_RETRY_MS = 500;

/** The oldest attempts that have no outcome yet. */
export function openAttempts(snapshot: Snapshot): Promise<Row<'attempts'>[]> {
  return snapshot.select('attempts', {
    where: { result: null },
    orderBy: 'position',
    limit: MAX_OPEN_ATTEMPTS,
  });
}

/** Holds this process's lease during some work. The lease tells others that its open attempts may yet get their outcomes. */
export async function whilePresent<T>(
  store: Pick<Store, 'lease' | 'writer'>,
  clock: Clock,
  work: () => Promise<T>,
): Promise<T> {
  const claim = (): Promise<Lease | null> =>
    store
      .lease(presenceOf(store.writer.process))
      .catch((error) => (isOutage(error) ? null : Promise.reject(error)));
  let presence = await claim();
  const renewal = new TaskGroup();
  renewal.spawn(async (stop) => {
    for (; !stop.aborted; await clock.sleep(PRESENCE_RETRY_MS, stop))
      if (!presence || presence.lost.aborted) presence = await claim();
  });
  try {
    return await work();
  } finally {
    renewal.stop();
    await renewal.join().finally(() => presence?.release());
  }
}

/** Those of some attempts whose process has died. */
export async function ofDeadProcesses(
  store: Pick<StoreReader, 'isLeased'>,
  attempts: readonly Row<'attempts'>[],
): Promise<Row<'attempts'>[]> {
  const dead = new Set<string>();
  for (const process of new Set(attempts.map((attempt) => attempt.process)))
    if (!(await store.isLeased(presenceOf(process)))) dead.add(process);
  return attempts.filter(({ process }) => dead.has(process));
}

/** Closes the attempts that will get no outcome. Past its deadline an attempt can no longer be sent, so this hides no request. */
export async function closeAbandoned(
  store: Pick<StoreReader, 'isLeased'>,
  writer: Pick<Store, 'append'>,
  open: readonly Row<'attempts'>[],
  now: Instant,
): Promise<void> {
  const olderThan = (ageMs: number): Row<'attempts'>[] => open.filter(({ at }) => elapsedMs(at, now) > ageMs);
  const abandoned = new Set([
    ...(await ofDeadProcesses(store, olderThan(SEND_WITHIN_MS))),
    ...olderThan(MAX_ATTEMPT_AGE_MS),
  ]);
  if (abandoned.size === 0) return;
  await writer.append((log) => {
    for (const { position: attempt, uid, slot } of abandoned) {
      if (openAttemptFor(log.view, { attempt, uid, slot }))
        log.add({
          type: 'outcome',
          attempt,
          uid,
          slot,
          result: 'unrecorded',
          written: null,
          failure: null,
          retryAt: null,
        });
    }
  });
}
