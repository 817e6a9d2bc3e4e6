import { elapsedMs, type Instant, MAX_ATTEMPT_AGE_MS, SEND_WITHIN_MS } from '@sexton/model';
import { type Row, rowOf, type View, writeAttemptIn } from '@sexton/state';
import type { Snapshot, Store, StoreReader } from '../ports/store.ts';
import { presenceOf } from '../runtime/leader-election.ts';

const MAX_OF_EACH = 1000;

export type OpenAttempt = Row<'attempts'> | Row<'write_attempts'>;

/** The oldest requests of either sort that have no outcome yet. */
export async function openAttempts(snapshot: Snapshot): Promise<OpenAttempt[]> {
  const query = { where: { result: null }, orderBy: 'position', limit: MAX_OF_EACH } as const;
  return [...(await snapshot.select('attempts', query)), ...(await snapshot.select('write_attempts', query))];
}

/** An attempt has one outcome: its worker's, or the sweep's if that comes first. */
export function isStillOpen(
  view: View,
  { uid, slot, position }: { uid: string; slot?: string; position: number },
): boolean {
  const attempt = slot === undefined ? rowOf(view, 'attempts', uid) : writeAttemptIn(view, uid, slot);
  return attempt?.position === position && attempt.result === null;
}

/** Closes the attempts of processes that have died. Past its deadline one can no longer be sent, so this hides no request. */
export async function closeAbandoned(
  store: StoreReader,
  writer: Pick<Store, 'append'>,
  open: readonly OpenAttempt[],
  now: Instant,
): Promise<void> {
  const overdue = open.filter(({ at }) => elapsedMs(at, now) > SEND_WITHIN_MS);
  const dead = new Set<string>();
  for (const process of new Set(overdue.map((attempt) => attempt.process))) {
    if (!(await store.isLeased(presenceOf(process)))) dead.add(process);
  }
  const abandoned = overdue.filter(
    ({ process, at }) => dead.has(process) || elapsedMs(at, now) > MAX_ATTEMPT_AGE_MS,
  );
  if (abandoned.length === 0) return;
  await writer.append((log) => {
    for (const attempt of abandoned.filter((each) => isStillOpen(log.view, each))) {
      const outcome = {
        attempt: attempt.position,
        uid: attempt.uid,
        result: 'unrecorded',
        failure: null,
        retryAt: null,
      } as const;
      log.add(
        'slot' in attempt
          ? { type: 'write-outcome', slot: attempt.slot, written: null, ...outcome }
          : { type: 'outcome', ...outcome },
      );
    }
  });
}
