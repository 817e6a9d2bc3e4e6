import { isOutage, type Runtime, type Store, Wakeup } from '@sexton/engine';
import { describePause, type Instant } from '@sexton/model';

/** The witness may not know of records that were committed within the last interval. */
const MIN_INTERVAL_MS = 250;
const MAX_INTERVAL_MS = 10_000;

/**
 * Checks between appends that the store has not been rolled back, and logs the pause if it has. Appends check too,
 * but a process that seldom appends may be the only one that saw the lost records.
 */
export async function monitorContinuity(
  store: Store,
  { clock, logger }: Runtime,
  signal: AbortSignal,
): Promise<void> {
  const news = new Wakeup(clock);
  const stopListening = store.onAppend(news.notify);
  let logged: Instant | null = null;
  try {
    while (store.continuity && !signal.aborted) {
      try {
        const rolledBackAt = await store.continuity.check();
        const [pause] =
          rolledBackAt === logged ? [] : await store.read((snapshot) => snapshot.select('pauses'));
        if (pause?.by.via === 'self')
          logger.warn(
            { position: pause.position },
            `${describePause(pause)} Read "sexton deletions --state held", and then run "sexton resume".`,
          );
        logged = rolledBackAt;
      } catch (error) {
        if (!isOutage(error)) throw error;
      }
      await clock.sleep(MIN_INTERVAL_MS, signal);
      await news.wait(MAX_INTERVAL_MS - MIN_INTERVAL_MS, signal);
    }
  } finally {
    stopListening();
  }
}
