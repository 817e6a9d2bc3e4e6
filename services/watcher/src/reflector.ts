import { type Cursor, TaskGroup } from '@sexton/engine';
import {
  type BackoffPolicy,
  backoffMs,
  compareVersions,
  elapsedMs,
  type Failure,
  type Instant,
  NAMESPACE,
  RULE_KINDS,
} from '@sexton/model';
import { recordWatch, type WatchEnd } from './record-watch.ts';
import { relist } from './relist.ts';
import type { Scope } from './scopes.ts';
import { SyncProgress } from './sync-progress.ts';
import type { WatcherContext } from './watcher-context.ts';

/** With this cap, a blind kind recovers within 30 seconds of a new RBAC grant. */
const RECONNECT: BackoffPolicy = { firstMs: 250, capMs: 15_000 };
const PAGE_SIZE = 500;
/** How many watch timeouts pass between probes. Namespaces are probed often, to detect an etcd restore. */
const TIMEOUTS_PER_PROBE = { namespaces: 0.5, others: 8 };
/** The time limit of a watch that has to show that the view is current. */
const SHORT_WATCH_MS = { behind: 1000, current: 2000 };

/** The time between two lists of a kind that cannot be watched: while a deletion is due, and otherwise. */
const POLL_MS = { due: 1000, idle: 15_000 };

const KEEPS_EXPIRING: Failure = {
  type: 'failed',
  reason: 'server-error',
  message: 'The server keeps dropping its history before a list or a watch can use it.',
};

type State =
  /** There is no cursor. */
  | { readonly type: 'listing' }
  /** There is a cursor, and the server has yet to show that its history still contains it. */
  | { readonly type: 'probing'; readonly resourceVersion: string }
  | { readonly type: 'watching'; readonly resourceVersion: string }
  /** The list had no version to watch from, so only another list can show what changes. */
  | { readonly type: 'polling' }
  /** The server has dropped the history from the cursor on. */
  | { readonly type: 'expired' }
  | { readonly type: 'failed'; readonly failure: Failure; readonly verb: 'list' | 'watch' };

/** Lists and watches one scope into the log, like client-go's Reflector. It records failures, and retries for ever. */
export class Reflector {
  readonly #context: WatcherContext;
  readonly #scope: Scope;
  readonly #progress: SyncProgress;
  readonly #signal: AbortSignal;
  #pageSize = PAGE_SIZE;
  #probedAt: Instant;

  constructor(context: WatcherContext, scope: Scope, cursor: Cursor | undefined, signal: AbortSignal) {
    this.#context = context;
    this.#scope = scope;
    this.#progress = new SyncProgress(context, scope, cursor);
    this.#signal = signal;
    this.#probedAt = context.runtime.clock.now();
  }

  get currentAt(): Instant | null {
    return this.#progress.currentAt;
  }

  async run(): Promise<void> {
    for (let state = this.#resume(); !this.#signal.aborted; ) state = await this.#step(state);
  }

  #step(state: State): Promise<State> {
    switch (state.type) {
      case 'listing':
        return this.#context.lists(() => this.#list());
      case 'probing':
        return this.#probe(state.resourceVersion);
      case 'watching':
        return this.#watch(state.resourceVersion);
      case 'polling':
        return this.#poll();
      case 'expired':
        return this.#expire();
      case 'failed':
        return this.#recover(state.failure, state.verb);
    }
  }

  #resume(): State {
    const { resourceVersion } = this.#progress;
    return resourceVersion === null ? { type: 'listing' } : { type: 'probing', resourceVersion };
  }

  async #list(): Promise<State> {
    if (this.#signal.aborted) return { type: 'listing' };
    const options = { pageSize: this.#pageSize, gapStart: this.#progress.currentAt };
    const result =
      (await this.#context.verifyCluster()) ??
      (await relist(this.#context, this.#scope, options, this.#signal));
    if (result.type === 'expired') return result;
    if (result.type === 'failed') {
      // A page that is too large, or too slow, may pass at a quarter of the size.
      if (result.reason === 'malformed' || result.reason === 'no-reply')
        this.#pageSize = Math.max(8, this.#pageSize >> 2);
      return { type: 'failed', failure: result, verb: 'list' };
    }
    this.#pageSize = PAGE_SIZE;
    await this.#progress.finishList(result);
    this.#context.notifyChange(this.#scope.info.kind);
    const { resourceVersion } = result;
    return resourceVersion === '' ? { type: 'polling' } : { type: 'watching', resourceVersion };
  }

  async #poll(): Promise<State> {
    const { config, runtime, shortWatchMode } = this.#context;
    this.#progress.clearFailures();
    if (!this.#progress.isLive) await this.#progress.becomeLive();
    await runtime.clock.sleep(POLL_MS.due, this.#signal);
    const { signal, stop } = new TaskGroup(this.#signal, shortWatchMode.longWatchSignal);
    await runtime.clock.sleep(Math.min(POLL_MS.idle, config.watchTimeoutMs) - POLL_MS.due, signal);
    stop();
    return { type: 'listing' };
  }

  /** A watch from a version that the server has not reached stays silent for ever, so this checks with a list first. */
  async #probe(resourceVersion: string): Promise<State> {
    const { info, namespace } = this.#scope;
    this.#probedAt = this.#context.runtime.clock.now();
    const page = await this.#context.cluster.list(info, { namespace, limit: 1 }, this.#signal);
    if (page.type === 'expired') return page;
    if (page.type === 'failed') return { type: 'failed', failure: page, verb: 'list' };
    const failure = await this.#context.verifyCluster();
    if (failure) return { type: 'failed', failure: failure, verb: 'list' };
    if (compareVersions(page.resourceVersion, resourceVersion) === 'older') {
      const detail = `${info.kind} went back from version ${resourceVersion} to ${page.resourceVersion}.`;
      await this.#context.append((log) => log.add({ type: 'epoch-started', detail }));
    }
    this.#progress.setTarget({ resourceVersion: page.resourceVersion, startedAt: this.#probedAt });
    return { type: 'watching', resourceVersion };
  }

  async #watch(from: string): Promise<State> {
    const { config, runtime } = this.#context;
    const progress = this.#progress;
    const end = await this.#watchOnce(from);
    if (end.type === 'expired') return end;
    const now = runtime.clock.now();
    const hasWorked = progress.failures === 0 && !progress.wentSilent;
    if (hasWorked && !this.#signal.aborted && progress.isResyncDue(now)) {
      await progress.startResync();
      return { type: 'listing' };
    }
    if (end.type === 'failed') return { type: 'failed', failure: end, verb: 'watch' };
    const timeouts =
      this.#scope.info.kind === NAMESPACE ? TIMEOUTS_PER_PROBE.namespaces : TIMEOUTS_PER_PROBE.others;
    const isProbeDue =
      end.type === 'unproven' || elapsedMs(this.#probedAt, now) >= timeouts * config.watchTimeoutMs;
    return { type: isProbeDue ? 'probing' : 'watching', resourceVersion: progress.resourceVersion ?? from };
  }

  async #watchOnce(resourceVersion: string): Promise<WatchEnd> {
    const { cluster, runtime, shortWatchMode } = this.#context;
    const { info, namespace } = this.#scope;
    const requestedAt = runtime.clock.now();
    const shortMs = this.#shortTimeoutMs(requestedAt);
    // Spread out, so that the watches of all kinds do not end together. The server takes whole seconds.
    const longMs =
      Math.ceil((this.#context.config.watchTimeoutMs * (0.75 + runtime.random() / 2)) / 1000) * 1000;
    const timeoutMs = shortMs ?? longMs;
    const { signal, stop } = new TaskGroup(
      this.#signal,
      ...(shortMs ? [] : [shortWatchMode.longWatchSignal]),
    );
    try {
      const watch = await cluster.watch(info, { namespace, resourceVersion, timeoutMs }, signal);
      if (watch.type !== 'open') return signal.aborted ? { type: 'unproven' } : watch;
      const timed = { watch, requestedAt, timeoutMs };
      return await recordWatch(this.#context, this.#scope, this.#progress, timed, signal).finally(() =>
        watch.close(),
      );
    } finally {
      stop();
    }
  }

  /** Null unless the reflector has to prove that it is current: to become live, or because a deletion is due. */
  #shortTimeoutMs(now: Instant): number | null {
    const { isLive, isFreshlyListed, failures, currentAt } = this.#progress;
    if (!isLive && !(isFreshlyListed && failures === 0)) return SHORT_WATCH_MS.behind;
    if (!this.#context.shortWatchMode.longWatchSignal.aborted) return null;
    return currentAt && elapsedMs(currentAt, now) < SHORT_WATCH_MS.behind
      ? SHORT_WATCH_MS.current
      : SHORT_WATCH_MS.behind;
  }

  /** An expired cursor counts as a failure, so a server that expires them all is not listed in a tight loop. */
  async #expire(): Promise<State> {
    await this.#progress.loseCursor();
    this.#progress.failures += 1;
    if (this.#progress.failures > 2) await this.#progress.becomeBlind(KEEPS_EXPIRING, []);
    await this.#backOff();
    return { type: 'listing' };
  }

  async #recover(failure: Failure, verb: 'list' | 'watch'): Promise<State> {
    const progress = this.#progress;
    progress.failures += 1;
    if (failure.reason === 'not-served' && progress.failures === 1)
      this.#context.notifyChange(this.#scope.info.kind, true);
    // One dropped connection is routine, and the watch resumes from its cursor.
    if (failure.reason === 'forbidden') await progress.becomeBlind(failure, await this.#missingVerbs(verb));
    else if (progress.failures > 1) await progress.becomeBlind(failure, []);
    // Rules are listed again, as at startup, so that no stale version of one is used.
    if (RULE_KINDS.includes(this.#scope.info.kind)) await progress.loseCursor();
    // The same cursor would bring the same event for ever. A list gets past it.
    else if (verb === 'watch' && failure.reason === 'malformed' && progress.failures > 2)
      await progress.loseCursor();
    await this.#backOff(failure.retryAfterMs);
    return this.#resume();
  }

  /** Tries the other verb too, so that the operator hears of both at once. */
  async #missingVerbs(refused: 'list' | 'watch'): Promise<string[]> {
    const { cluster } = this.#context;
    const { info, namespace } = this.#scope;
    const other =
      refused === 'watch'
        ? await cluster.list(info, { namespace, limit: 1 }, this.#signal)
        : await cluster.watch(info, { namespace, resourceVersion: '1', timeoutMs: 1000 }, this.#signal);
    if (other.type === 'open') other.close();
    return other.type === 'failed' && other.reason === 'forbidden' ? ['list', 'watch'] : [refused];
  }

  #backOff(retryAfterMs?: number): Promise<void> {
    const { clock, random } = this.#context.runtime;
    return clock.sleep(backoffMs(RECONNECT, this.#progress.failures, random(), retryAfterMs), this.#signal);
  }
}
