import type { Appender, IdleBackoff } from '@sexton/engine';
import {
  elapsedMs,
  HEARTBEAT_MS,
  type Instant,
  isWorthListing,
  type Kind,
  latest,
  MAX_VIEW_AGE_MS,
  plus,
  sortedBy,
} from '@sexton/model';
import { coveragesOf, protectionOf, rowOf, type View, WHOLE } from '@sexton/state';
import { NO_WORK, readUpcomingWork } from './upcoming-work.ts';
import type { WatcherContext } from './watcher-context.ts';

const TICK_MS = 1000;
/** The tick while a worker is waiting for the view to catch up. */
const QUICK_TICK_MS = 250;
/** The least time between heartbeats: while work is due, and when one is added to another commit. */
const SPACING_MS = { due: 900, beside: 2000 };
/** Short watches start this long before a deletion is due, and continue this long after the last one. */
const LEAD_TIME_MS = 4000;

/** A reflector retries at least twice in this time. If it still fails while others work, the fault is its own. */
const RECOVERY_MS = 30_000;

export interface HeartbeatSources {
  /** The time up to which a scope is known to be fully recorded, or null if there is none. */
  currentAt(kind: Kind, namespace: string): Instant | null;
  /** Whether the cluster may have a kind that the log does not know yet. */
  isDiscoveryPending(): boolean;
  onTick(): void;
}

/**
 * Records that the watcher is alive, and the time up to which its view is complete. Workers send nothing without a
 * recent heartbeat, so heartbeats are frequent while there is work, and rare otherwise.
 */
export class Heartbeat {
  readonly #context: WatcherContext;
  readonly #sources: HeartbeatSources;
  #upcoming = NO_WORK;
  #shortWatchesUntil: Instant;
  #tickAt: Instant;
  #hasStalled = false;

  constructor(context: WatcherContext, sources: HeartbeatSources) {
    this.#context = context;
    this.#sources = sources;
    this.#tickAt = context.runtime.clock.now();
    this.#shortWatchesUntil = this.#tickAt;
  }

  /** These appends also tell an idle watcher that it has been deposed, or that the epoch has ended. */
  async run(idleBackoff: IdleBackoff, signal: AbortSignal): Promise<void> {
    const { store, runtime, shortWatchMode } = this.#context;
    const { clock } = runtime;
    let last = { beatAt: clock.now(), isCaughtUp: false };
    while (!signal.aborted) {
      const now = this.#tick();
      const isPollDue = idleBackoff.isPollDue();
      if (isPollDue) this.#upcoming = await store.read((snapshot) => readUpcomingWork(snapshot, now));
      const isSoon = (at: Instant | null): boolean => at !== null && elapsedMs(now, at) < LEAD_TIME_MS;
      const [deletes, writes] = [isSoon(this.#upcoming.deletionAt), isSoon(this.#upcoming.writeAt)];
      if (deletes || (writes && !last.isCaughtUp)) this.#shortWatchesUntil = plus(now, LEAD_TIME_MS);
      shortWatchMode.set(this.#upcoming.deletesAtOnce || now < this.#shortWatchesUntil);

      const spacingMs = deletes || writes ? SPACING_MS.due : HEARTBEAT_MS;
      if (isPollDue || this.#hasStalled || elapsedMs(last.beatAt, now) >= spacingMs) {
        this.#tick();
        const { stalled, ...beat } = await this.#context.append((log) => this.#beat(log, spacingMs));
        last = beat;
        if (stalled) this.#hasStalled = false;
        idleBackoff.foundNothing();
      }
      this.#tick();
      await clock.sleep((deletes || writes) && !last.isCaughtUp ? QUICK_TICK_MS : TICK_MS, signal);
    }
  }

  /** Adds a heartbeat to another commit, so that work caused by its records need not wait for the next one. */
  addToCommit(log: Appender): void {
    const { deletesAtOnce, writesAtOnce } = this.#upcoming;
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
    const laggard = findLaggard(view, now, this.#sources);
    const at = this.#sources.isDiscoveryPending() ? (claimed ?? '') : (laggard?.currentAt ?? now);
    const isCaughtUp = at >= steadySince && !this.#isStalledAt(now);
    return { currentAt: isCaughtUp ? at : null, laggard: laggard?.kind ?? null };
  }

  #tick(): Instant {
    const now = this.#context.runtime.clock.now();
    [this.#hasStalled, this.#tickAt] = [this.#isStalledAt(now), now];
    this.#sources.onTick();
    return now;
  }

  /** The process was frozen, or the store kept it waiting. */
  #isStalledAt(now: Instant): boolean {
    return this.#hasStalled || elapsedMs(this.#tickAt, now) > MAX_VIEW_AGE_MS;
  }
}

interface Laggard {
  readonly kind: Kind;
  /** Empty if its view was never complete. */
  readonly currentAt: Instant;
}

/**
 * The kind that is furthest behind, among those that deletions wait for. Each could hide a new dependent: the live
 * ones, those that failed only recently, and those that are still syncing if no live list will stand in for them.
 */
function findLaggard(view: View, now: Instant, sources: HeartbeatSources): Laggard | undefined {
  const { skipLists } = protectionOf(view);
  const kinds = view.rows('kinds', WHOLE);
  const scopes = kinds.flatMap(({ kind }) => coveragesOf(view, kind));
  const unlisted = kinds
    .filter((info) => info.served && !isWorthListing(info, skipLists))
    .flatMap(({ kind }) => coveragesOf(view, kind))
    .filter(({ state }) => state === 'syncing');
  const live = scopes.filter(({ state }) => state === 'live');
  const [reachableSince = now] = live.map(({ since }) => since).sort();
  const recovering = scopes.filter(
    ({ state, failure, since }) =>
      state === 'blind' &&
      failure !== 'forbidden' &&
      elapsedMs(latest(since, reachableSince), now) < RECOVERY_MS,
  );
  const ages = [...live, ...recovering, ...unlisted].map(({ kind, namespace }) => ({
    kind,
    currentAt: sources.currentAt(kind, namespace) ?? '',
  }));
  return sortedBy(ages, ({ currentAt, kind }) => `${currentAt} ${kind}`)[0];
}
