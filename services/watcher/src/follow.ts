import {
  type Expired,
  elapsedMs,
  type Failure,
  NOT_A_READ,
  type Observation,
  observe,
  observeDeletion,
  startEpochIfContradicted,
  toObservation,
  type Watch,
  type WatchEvent,
} from '@sexton/core';
import type { Progress } from './progress.ts';
import { followRules } from './record-objects.ts';
import type { Recording } from './recording.ts';
import type { Scope } from './scopes.ts';

/** A server can accept a watch and refuse its cursor in the first event. This is how long that takes. */
const SETTLE_MS = 500;
/** A watch that ends sooner than this has not timed out, and one that is this quiet has caught up. */
const MOMENT_MS = 900;

const MALFORMED: Failure = {
  type: 'failed',
  reason: 'malformed',
  message: 'An object in the watch has no uid or name.',
};

export type WatchEnd = { readonly type: 'ended' } | Expired | Failure;

/**
 * Records the events of one watch, each batch together with its cursor. The next batch is taken
 * only when the last has been committed, so a slow store slows the watch and fills no buffer.
 */
export async function follow(
  recording: Recording,
  scope: Scope,
  progress: Progress,
  watch: Watch,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<WatchEnd> {
  const { clock } = recording.runtime;
  const openedAt = clock.now();
  let busyAt = openedAt;
  let arriving = watch.next();
  // After a watch that was accepted and said nothing, being accepted again proves nothing.
  if (!progress.isLive && !progress.wentSilent) {
    const isTrusted = progress.isFreshlyListed && progress.failures === 0;
    const first = await Promise.race([arriving, clock.sleep(isTrusted ? 0 : SETTLE_MS, signal)]);
    if (!signal.aborted && (!first || first.type === 'events')) await progress.becomeLive();
  }

  for (; ; arriving = watch.next()) {
    const arrived = await arriving;
    const lastedMs = elapsedMs(openedAt, clock.now());
    if (arrived.type === 'events') {
      const batch = toBatch(recording, scope, arrived.events);
      if (!batch) return MALFORMED;
      await recordBatch(recording, scope, progress, batch);
      if (batch.changes.length > 0) busyAt = clock.now();
      await progress.proveWatch();
      continue;
    }
    if (arrived.type !== 'ended') {
      // To be cut off after a while is routine. To outlive the time limit is to be a dead connection.
      progress.wentSilent = lastedMs > timeoutMs;
      if (lastedMs >= 5 * MOMENT_MS && !progress.wentSilent && !signal.aborted) await progress.proveWatch();
      return arrived;
    }
    if (lastedMs < MOMENT_MS)
      return { type: 'failed', reason: 'no-reply', message: 'The server closed the watch at once.' };
    await progress.confirmCurrent(elapsedMs(busyAt, clock.now()) >= MOMENT_MS ? clock.now() : openedAt);
    await progress.proveWatch();
    return arrived;
  }
}

interface Batch {
  readonly changes: { readonly record: typeof observe; readonly observation: Observation }[];
  readonly resourceVersion: string;
}

function toBatch({ config }: Recording, { info }: Scope, events: Iterable<WatchEvent>): Batch | null {
  const changes: Batch['changes'] = [];
  let resourceVersion: string | undefined;
  for (const event of events) {
    ({ resourceVersion } = event);
    if (event.type === 'bookmark') continue;
    const observation = toObservation(info, event.object, config.redactedFields);
    if (!observation) return null;
    changes.push({ record: event.type === 'deleted' ? observeDeletion : observe, observation });
  }
  return resourceVersion === undefined ? null : { changes, resourceVersion };
}

async function recordBatch(
  recording: Recording,
  { info }: Scope,
  progress: Progress,
  { changes, resourceVersion }: Batch,
): Promise<void> {
  await progress.advance(resourceVersion, (log) => {
    for (const { record, observation } of changes) {
      if (record === observe && startEpochIfContradicted(log, observation.facts, NOT_A_READ)) return;
      record(log, observation);
      followRules(log, recording, [observation.facts]);
    }
  });
  if (changes.length > 0) recording.reconsider(info.kind);
}
