import {
  type Expired,
  NOT_A_READ,
  observe,
  observeDeletion,
  startEpochIfContradicted,
  type Watch,
  type WatchEvent,
} from '@sexton/engine';
import {
  elapsedMs,
  type Failure,
  type Instant,
  type Observation,
  plus,
  toObservationOfAny,
} from '@sexton/model';
import { syncChangedRules } from './record-objects.ts';
import { removalDoubtOfEvents } from './rule-removals.ts';
import type { Scope } from './scopes.ts';
import type { SyncProgress } from './sync-progress.ts';
import type { WatcherContext } from './watcher-context.ts';

/** A watch that ends sooner than this has not timed out. */
const MIN_WATCH_MS = 900;
/** A watch that was silent for this long before it ended had sent all its events. */
const QUIET_MS = 400;
/** A watch that ends this long after its time limit was delayed in transit. */
const LATE_MS = 2000;

const MALFORMED: Failure = {
  type: 'failed',
  reason: 'malformed',
  message: 'An object in the watch has no name.',
};

/** A watch, the time just before it was requested, and its time limit. */
export interface TimedWatch {
  readonly watch: Watch;
  readonly requestedAt: Instant;
  readonly timeoutMs: number;
}

/** `ended` means on time, with no events left. After any other end, the reflector probes the server's version. */
export type WatchEnd = { readonly type: 'ended' | 'unproven' } | Expired | Failure;

/**
 * Records the events of one watch, each batch together with its cursor. The next batch is taken
 * only when the last has been committed, so a slow store slows the watch and fills no buffer.
 */
export async function recordWatch(
  context: WatcherContext,
  scope: Scope,
  progress: SyncProgress,
  { watch, requestedAt, timeoutMs }: TimedWatch,
  signal: AbortSignal,
): Promise<WatchEnd> {
  const { clock } = context.runtime;
  const openedAt = clock.now();
  let busyAt: Instant | null = null;
  let arriving = watch.next();
  // After a list the scope is live at once, unless an earlier failure means that the watch may not work.
  if (progress.isFreshlyListed && progress.failures === 0) {
    const first = await Promise.race([arriving, clock.sleep(0, signal)]);
    if (!signal.aborted && (!first || first.type === 'events')) await progress.becomeLive();
  }

  for (; ; arriving = watch.next()) {
    const arrived = await arriving;
    if (arrived.type === 'events') {
      const batch = toBatch(scope, arrived.events);
      if (!batch) return MALFORMED;
      if (!(await recordBatch(context, scope, progress, batch, signal))) return { type: 'unproven' };
      if (batch.changes.length > 0) busyAt = clock.now();
      progress.clearFailures();
      await progress.confirmIfCaughtUp();
      continue;
    }
    if (arrived.type !== 'ended') {
      if (signal.aborted) return { type: 'unproven' };
      // Being cut off after a while is routine. A watch that outlives its time limit has a dead connection.
      const openMs = elapsedMs(openedAt, clock.now());
      progress.wentSilent = openMs > timeoutMs;
      if (openMs >= 5 * MIN_WATCH_MS && !progress.wentSilent) progress.clearFailures();
      return arrived;
    }
    const lastedMs = elapsedMs(requestedAt, clock.now());
    if (lastedMs < MIN_WATCH_MS)
      return { type: 'failed', reason: 'no-reply', message: 'The server closed the watch at once.' };
    progress.clearFailures();
    if (busyAt && elapsedMs(requestedAt, busyAt) > Math.min(lastedMs, timeoutMs) - QUIET_MS)
      return { type: 'unproven' };
    // The end can reach Sexton late, so the view counts as current only up to the watch's time limit.
    const isOnTime = lastedMs >= timeoutMs && lastedMs < timeoutMs + LATE_MS;
    await progress.confirmCurrent(isOnTime ? plus(requestedAt, timeoutMs) : requestedAt);
    return { type: isOnTime ? 'ended' : 'unproven' };
  }
}

interface Batch {
  readonly changes: { readonly record: typeof observe; readonly observation: Observation }[];
  readonly resourceVersion: string;
}

function toBatch({ info, redactedFields }: Scope, events: Iterable<WatchEvent>): Batch | null {
  const changes: Batch['changes'] = [];
  let resourceVersion: string | undefined;
  for (const event of events) {
    ({ resourceVersion } = event);
    if (event.type === 'bookmark') continue;
    const observation = toObservationOfAny(info, event.object, redactedFields);
    if (!observation) return null;
    changes.push({ record: event.type === 'deleted' ? observeDeletion : observe, observation });
  }
  return resourceVersion === undefined ? null : { changes, resourceVersion };
}

/** Returns false if the watch was stopped before the batch could be judged. The cursor then stays before it. */
async function recordBatch(
  context: WatcherContext,
  { info }: Scope,
  progress: SyncProgress,
  { changes, resourceVersion }: Batch,
  signal: AbortSignal,
): Promise<boolean> {
  const leaving = changes.flatMap(({ record, observation: { facts } }) =>
    record === observeDeletion || facts.terminating ? facts : [],
  );
  const doubt = await removalDoubtOfEvents(context, info, leaving, signal);
  if (doubt === 'aborted') return false;
  await progress.advance(resourceVersion, (log) => {
    for (const { record, observation } of changes) {
      if (record === observe && startEpochIfContradicted(log, observation.facts, NOT_A_READ)) return;
      record(log, observation);
      syncChangedRules(log, context, [observation.facts], doubt);
    }
  });
  if (changes.length > 0) context.notifyChange(info.kind);
  return true;
}
