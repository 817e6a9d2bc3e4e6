import type { Appender, IdleBackoff } from '@sexton/engine';
import { elapsedMs, HEARTBEAT_MS, type Instant, type Kind, MAX_VIEW_AGE_MS, plus } from '@sexton/model';
import { rowOf } from '@sexton/state';
import { NO_DEMAND, readDemand } from './demand.ts';
import { findLaggard } from './find-laggard.ts';
import type { Recording } from './recording.ts';

const TICK_MS = 1000;
/** While a worker waits for the first proof. */
const QUICK_TICK_MS = 250;
/** The least time between two heartbeats: while work is due, and beside other records in case it soon is. */
const SPACING_MS = { due: 900, beside: 2000 };
/** Proving starts this long before a deletion falls due, and goes on this long after the last. */
const NOTICE_MS = 4000;

export interface HeartbeatSources {
  /** Up to when a scope's feed has shown that it recorded everything; null if it has not. */
  currentAt(kind: Kind, namespace: string): Instant | null;
  /** Whether the cluster may have a kind that the log does not know yet. */
  areKindsInDoubt(): boolean;
  onTick(): void;
}

/**
 * Tells the log that the watcher is alive, and up to when its view is known to be complete. Workers send
 * nothing without a recent heartbeat, so it beats quickly while there is work, and seldom otherwise.
 */
export class Heartbeat {
  readonly #recording: Recording;
  readonly #sources: HeartbeatSources;
  #demand = NO_DEMAND;
  #provingUntil: Instant;
  #tickAt: Instant;
  #hasStalled = false;

  constructor(recording: Recording, sources: HeartbeatSources) {
    this.#recording = recording;
    this.#sources = sources;
    this.#tickAt = recording.runtime.clock.now();
    this.#provingUntil = this.#tickAt;
  }

  /** Also how a watcher with nothing to record learns that it was deposed, or that the epoch ended. */
  async run(idleBackoff: IdleBackoff, signal: AbortSignal): Promise<void> {
    const { store, runtime, watchPace } = this.#recording;
    const { clock } = runtime;
    let last = { beatAt: clock.now(), isCaughtUp: false };
    while (!signal.aborted) {
      const now = this.#tick();
      const hasNews = idleBackoff.isPollDue();
      if (hasNews) this.#demand = await store.read((snapshot) => readDemand(snapshot, now));
      const isSoon = (at: Instant | null): boolean => at !== null && elapsedMs(now, at) < NOTICE_MS;
      const [deletes, writes] = [isSoon(this.#demand.deletionAt), isSoon(this.#demand.writeAt)];
      if (deletes || (writes && !last.isCaughtUp)) this.#provingUntil = plus(now, NOTICE_MS);
      watchPace.set(this.#demand.deletesAtOnce || now < this.#provingUntil);

      const spacingMs = deletes || writes ? SPACING_MS.due : HEARTBEAT_MS;
      if (hasNews || this.#hasStalled || elapsedMs(last.beatAt, now) >= spacingMs) {
        this.#tick();
        const { stalled, ...beaten } = await this.#recording.append((log) => this.#beat(log, spacingMs));
        last = beaten;
        if (stalled) this.#hasStalled = false;
        idleBackoff.foundNothing();
      }
      this.#tick();
      await clock.sleep((deletes || writes) && !last.isCaughtUp ? QUICK_TICK_MS : TICK_MS, signal);
    }
  }

  /** Goes in the commit of other records, so that a deletion or a write that they call for need not wait. */
  accompany(log: Appender): void {
    const { deletesAtOnce, writesAtOnce } = this.#demand;
    if ((deletesAtOnce || writesAtOnce) && !this.#isStalledAt(log.now)) this.#beat(log, SPACING_MS.beside);
  }

  #beat(log: Appender, spacingMs: number): { beatAt: Instant; isCaughtUp: boolean; stalled: boolean } {
    const stalled = this.#isStalledAt(log.now);
    const before = rowOf(log.view, 'leaders', 'watcher');
    const isDue = stalled || !before || elapsedMs(before.heartbeatAt, log.now) >= spacingMs;
    const isAwaited = spacingMs < HEARTBEAT_MS && !before?.currentAt;
    const view = isDue || isAwaited ? this.#oldestView(log) : undefined;
    if (view && (isDue || view.currentAt)) log.add({ type: 'heartbeat', role: 'watcher', ...view, stalled });
    const after = rowOf(log.view, 'leaders', 'watcher');
    return { beatAt: after?.heartbeatAt ?? log.now, isCaughtUp: Boolean(after?.currentAt), stalled };
  }

  #oldestView({ view, now }: Appender): { currentAt: Instant | null; laggard: Kind | null } {
    const { currentAt: claimed = null, steadySince = now } = rowOf(view, 'leaders', 'watcher') ?? {};
    const laggard = findLaggard(view, now, ({ kind, namespace }) => this.#sources.currentAt(kind, namespace));
    const at = this.#sources.areKindsInDoubt() ? (claimed ?? '') : (laggard?.currentAt ?? now);
    const isCaughtUp = at >= steadySince && !this.#isStalledAt(now);
    return { currentAt: isCaughtUp ? at : null, laggard: laggard?.kind ?? null };
  }

  #tick(): Instant {
    const now = this.#recording.runtime.clock.now();
    [this.#hasStalled, this.#tickAt] = [this.#isStalledAt(now), now];
    this.#sources.onTick();
    return now;
  }

  /** The process was frozen, or the store kept it waiting. */
  #isStalledAt(now: Instant): boolean {
    return this.#hasStalled || elapsedMs(this.#tickAt, now) > MAX_VIEW_AGE_MS;
  }
}
