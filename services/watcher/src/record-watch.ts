import {
  type Expired,
  NOT_A_READ,
  observe,
  observeDeletion,
  startEpochIfContradicted,
  type Watch,
} from '@sexton/engine';
import { elapsedMs, type Failure, type Instant, plus } from '@sexton/model';
import { type Batch, readBatch } from './read-batch.ts';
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

/**
 * After a batch this large, the next is prepared during its commit. After a smaller one that would only add delay,
 * as the events that arrive later in the commit would have to wait for one more.
 */
const BACKLOG_EVENTS = 64;

/** A watch, the time just before it was requested, and its time limit. */
export interface TimedWatch {
  readonly watch: Watch;
  readonly requestedAt: Instant;
  readonly timeoutMs: number;
}

/** `ended` means on time, with no events left. After any other end, the reflector probes the server's version. */
export type WatchEnd = { readonly type: 'ended' | 'unproven' } | Expired | Failure;

/**
 * Records the events of one watch, each batch together with its cursor. At most one batch is taken
 * ahead of the one that is being committed, so a slow store slows the watch and fills no buffer.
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
  const read = (): ReturnType<typeof readBatch> => {
    const reading = readBatch(watch, scope, context);
    // It can fail during a commit, before anything waits for it.
    reading.catch(() => {});
    return reading;
  };
  let arriving = read();
  // After a list the scope is live at once, unless an earlier failure means that the watch may not work.
  if (progress.isFreshlyListed && progress.failures === 0) {
    const first = await Promise.race([arriving, clock.sleep(1, signal)]);
    if (!signal.aborted && (!first || first.type === 'batch')) await progress.becomeLive();
  }

  for (;;) {
    const arrived = await arriving;
    if (arrived.type === 'batch') {
      const recording = recordBatch(context, scope, progress, arrived, signal);
      const ahead = arrived.changes.length >= BACKLOG_EVENTS ? read() : null;
      if (!(await recording)) return { type: 'unproven' };
      if (arrived.changes.length > 0) busyAt = clock.now();
      progress.clearFailures();
      await progress.confirmIfCaughtUp();
      arriving = ahead ?? read();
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
