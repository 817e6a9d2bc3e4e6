import { isOutage, type Runtime, type Snapshot, type StoreReader } from '@sexton/engine';
import { elapsedMs } from '@sexton/model';

const POLL_MS = 500;
const REMIND_MS = 5000;

/** Logs how far the first sync has come, until no kind is still syncing. */
export async function announceSync(
  store: StoreReader,
  { clock, logger }: Runtime,
  signal: AbortSignal,
): Promise<void> {
  const startedAt = clock.now();
  let remindedAt = startedAt;
  const isOver = async (snapshot: Snapshot): Promise<boolean> => {
    const coverage = await snapshot.select('coverage');
    const kindsIn = (wanted: string): string[] => [
      ...new Set(coverage.flatMap(({ kind, state }) => (state === wanted ? kind : []))),
    ];
    const [live, blind, syncing] = [kindsIn('live').length, kindsIn('blind').length, kindsIn('syncing')];
    if (syncing.length === 0) {
      const seconds = Math.round(elapsedMs(startedAt, clock.now()) / 1000);
      if (live + blind > 0) logger.info({ live, blind, seconds }, 'Synced.');
      return live + blind > 0;
    }
    if (elapsedMs(remindedAt, clock.now()) < REMIND_MS) return false;
    remindedAt = clock.now();
    const counts = await snapshot.tally('objects', ['kind'], { kind: { in: syncing }, goneAt: null });
    const soFar = Object.fromEntries(counts.map(({ kind, count }) => [kind, count]));
    logger.info({ live, syncing: syncing.length, soFar }, 'Syncing.');
    return false;
  };
  for (; !signal.aborted; await clock.sleep(POLL_MS, signal)) {
    if (await store.read(isOver).catch((error: unknown) => (isOutage(error) ? false : Promise.reject(error))))
      return;
  }
}
